import type { Session } from '@countersign/runtime';
import type { FilePart, ModelMessage, ToolResultPart, UserContent } from 'ai';
import { type Entry, lastHeard, type ProposedCall } from '../loop/entry.ts';

const leftOut = 'This result is left out to save room. Repeat the call if you need it.';
const maxImageCalls = 5;

/** Marks a message in the person's role that the loop wrote. Providers ignore it. */
export const asideKey = 'countersign';
const aside = (content: UserContent): ModelMessage => ({
  role: 'user',
  content,
  providerOptions: { [asideKey]: { aside: true } },
});

const callsOf = (entries: readonly Entry[]): ProposedCall[] =>
  entries.flatMap(({ round }) => round?.calls ?? []);

/** The oldest calls whose results no longer fit. Half the room is cleared at once, which spares the provider's cache. */
function crowdedOut(entries: readonly Entry[], maxChars: number): Set<ProposedCall> {
  const newest = entries.findLast(({ round }) => round)?.round?.calls ?? [];
  const calls = callsOf(entries);
  const total = calls.reduce((sum, { reply }) => sum + (reply?.chars ?? 0), 0);
  let excess = Math.ceil((total - maxChars) / (maxChars / 2)) * (maxChars / 2);
  const crowded = new Set<ProposedCall>();
  for (const call of calls) {
    if (excess <= 0 || newest.includes(call)) break;
    excess -= call.reply?.chars ?? 0;
    crowded.add(call);
  }
  return crowded;
}

/** Not every provider takes an image as a tool's result, and all take one from the person. */
async function imagesOf(session: Session, call: ProposedCall): Promise<ModelMessage[]> {
  const images = (await session.getCall(call.callId))?.result?.images ?? [];
  const files = images.map(({ mediaType, data }): FilePart => ({ type: 'file', mediaType, data }));
  const caption = `What the call ${call.toolCallId} of ${call.toolName} showed:`;
  return files.length > 0 ? [aside([{ type: 'text', text: caption }, ...files])] : [];
}

/** The conversation as the model reads it. Images last until the person's next message. */
export async function toTranscript(
  session: Session,
  entries: readonly Entry[],
  maxResultChars: number,
): Promise<ModelMessage[]> {
  const crowded = crowdedOut(entries, maxResultChars);
  const heard = lastHeard(entries);
  const pictured = callsOf(entries.filter(({ round }) => round && round.after >= heard))
    .filter((call) => call.reply?.hasImages)
    .slice(-maxImageCalls);

  async function resultOf(call: ProposedCall): Promise<ToolResultPart> {
    const { callId, toolCallId, toolName, reply } = call;
    const text = reply?.text ?? (crowded.has(call) ? leftOut : (await session.getCall(callId))?.result?.text);
    const output = { type: reply?.failed ? 'error-text' : 'text', value: text || 'No output.' } as const;
    return { type: 'tool-result', toolCallId, toolName, output };
  }

  const messages: ModelMessage[] = [];
  for (const { message, round, told } of entries) {
    if (told !== undefined || message.role === 'user')
      messages.push({ role: 'user', content: told ?? message.text });
    // Providers refuse an assistant's message with nothing in it.
    if (!round || (round.calls.length === 0 && message.text.trim() === '')) continue;
    messages.push({ role: 'assistant', content: round.content });
    if (round.calls.length > 0)
      messages.push({ role: 'tool', content: await Promise.all(round.calls.map(resultOf)) });
    for (const call of round.calls)
      if (pictured.includes(call)) messages.push(...(await imagesOf(session, call)));
  }
  if (messages.at(-1)?.role === 'assistant')
    messages.push(aside('Your reply was cut off. Go on from where it ends.'));
  return messages;
}
