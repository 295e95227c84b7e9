import { randomUUID } from 'node:crypto';
import { type FinishReason, type LanguageModelUsage, streamText } from 'ai';
import { recordUsage } from '../cost.ts';
import { describeModel } from '../options.ts';
import { writeInstructions } from '../prompt/instructions.ts';
import { toModelTools } from '../prompt/model-tools.ts';
import { toTranscript } from '../prompt/transcript.ts';
import { type Entry, type NewEntry, type Round, saveEntry } from './entry.ts';
import { proposeCalls } from './propose-calls.ts';
import { describeProviderError } from './provider-error.ts';
import type { Outcome, Thread } from './thread.ts';

/** The ways in which a provider ends an answer before the model does. */
const cutShort: Partial<Record<FinishReason, Outcome>> = {
  length: { status: 'capped', reason: "The reply reached the model's output limit." },
  'content-filter': { status: 'failed', reason: "The model's provider withheld the reply." },
  error: { status: 'failed', reason: "The model's provider broke off the reply." },
};

/** One round: streams the model's answer and stores it, with the calls that it makes. Gives an outcome if it fails. */
export async function askModel(
  thread: Thread,
  entries: readonly Entry[],
  callsLeft: number,
): Promise<Outcome | undefined> {
  const { session, settings, model, subagent, interruption, turnId } = thread;
  const tools = session.tools().filter((tool) => tool.enabled && thread.gets(tool.name));
  const after = entries.reduce((newest, { message }) => Math.max(newest, message.position), 0);
  let message: NewEntry['message'] = { id: randomUUID(), role: 'assistant', text: '', turnId };
  let shown = false;
  let text = '';

  async function write(more: string): Promise<void> {
    text += more;
    thread.onText?.(more);
    if (subagent || more === '') return;
    if (!shown) ({ message } = await saveEntry(session, { message: { ...message, streaming: true } }));
    shown = true;
    session.conversation.stream(message.id, more);
  }

  let round: Round | undefined;
  let usage: LanguageModelUsage | undefined;
  let ended: Outcome | undefined;
  const prompt = {
    instructions: await writeInstructions(thread, tools),
    messages: await toTranscript(session, entries, settings.maxResultChars),
    tools: toModelTools(tools),
  };
  try {
    // Its errors come in the stream as well, and the default handler would print the whole request.
    const answer = streamText({
      ...settings.modelSettings,
      ...prompt,
      model,
      abortSignal: interruption.signal,
      onError() {},
    });
    for await (const part of answer.stream) {
      if (part.type === 'text-start' && text !== '') await write('\n\n');
      if (part.type === 'text-delta') await write(part.text);
      if (part.type === 'finish') usage = part.totalUsage;
      if (part.type === 'error') throw part.error;
      if (part.type === 'abort') throw new Error(part.reason ?? 'The request was aborted.');
    }
    ended = cutShort[await answer.finishReason];
    if (!ended) {
      const made = { response: await answer.responseMessages, toolCalls: await answer.toolCalls };
      round = { after, ...proposeCalls(made, { tools, entries, callsLeft }) };
    }
  } catch (error) {
    ended = interruption.outcome ?? { status: 'failed', reason: describeProviderError(error) };
  }

  if (usage) await recordUsage(session, describeModel(model).id, usage);
  if (interruption.cause === 'rewind' && !shown) return interruption.outcome;
  if (!round && text !== '') round = { after, content: [{ type: 'text', text }], calls: [], cut: true };
  if (round) {
    const finished = { ...message, text, streaming: undefined };
    await saveEntry(session, { message: finished, round, runId: subagent?.runId, internal: !shown });
  }
  return ended;
}
