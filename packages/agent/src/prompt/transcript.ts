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

/** The oldest calls whose results no longer fit. Short ones stay: a denial must not be forgotten. */
function crowdedOut(entries: readonly Entry[], maxChars: number): Set<ProposedCall> {
  const newest = entries.findLast(({ round }) => round)?.round?.calls ?? [];
  let chars = 0;
  return new Set(
    callsOf(entries)
      .toReversed()
      .filter((call) => {
        const length = call.reply?.text.length ?? 0;
        chars += length;
        return chars > maxChars && length > 500 && !newest.includes(call);
      }),
  );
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
  const resultOf = (call: ProposedCall): ToolResultPart => ({
    type: 'tool-result',
    toolCallId: call.toolCallId,
    toolName: call.toolName,
    output: {
      type: call.reply?.failed ? 'error-text' : 'text',
      value: crowded.has(call) ? leftOut : call.reply?.text || 'No output.',
    },
  });

  const messages: ModelMessage[] = [];
  for (const { message, round, told } of entries) {
    if (told !== undefined || message.role === 'user')
      messages.push({ role: 'user', content: told ?? message.text });
    // Providers refuse an assistant's message with nothing in it.
    if (!round || (round.calls.length === 0 && message.text.trim() === '')) continue;
    messages.push({ role: 'assistant', content: round.content });
    if (round.calls.length > 0) messages.push({ role: 'tool', content: round.calls.map(resultOf) });
    for (const call of round.calls)
      if (pictured.includes(call)) messages.push(...(await imagesOf(session, call)));
  }
  if (messages.at(-1)?.role === 'assistant')
    messages.push(aside('Your reply was cut off. Go on from where it ends.'));
  return messages;
}
