import { askModel } from './ask-model.ts';
import { type Entry, lastHeard, loadEntries, saveEntry } from './entry.ts';
import { makeCalls } from './make-calls.ts';
import type { Outcome, Thread } from './thread.ts';

const hasOpenCalls = ({ round }: Entry): boolean => round?.calls.some((call) => !call.reply) ?? false;

const isHeard = ({ message, round, told }: Entry): boolean =>
  message.role === 'user' || round !== undefined || told !== undefined;

const isLastWord = ({ round }: Entry): boolean => round?.calls.length === 0 && !round.cut;

const capped = (count: number, what: string): Outcome => ({
  status: 'capped',
  reason: `Paused at the limit of ${count} ${what}${count === 1 ? '' : 's'} in one turn.`,
});

/**
 * The loop. Each step is chosen from the stored conversation alone, so that after a restart it goes on from
 * wherever it was.
 */
export async function runThread(thread: Thread): Promise<Outcome> {
  const { session, interruption, subagent, turnId } = thread;
  const { maxCalls, maxRounds = Number.POSITIVE_INFINITY } = thread.settings;
  for (;;) {
    const entries = await loadEntries(session, subagent?.runId);
    if (interruption.cause === 'rewind') return { status: 'stopped' };
    await interruption.refresh(subagent ? 0 : lastHeard(entries));
    if (interruption.cause === 'handover') return { status: 'paused' };

    // Only a process that died leaves a message streaming.
    for (const entry of entries.filter(({ message }) => message.streaming))
      await saveEntry(session, { ...entry, message: { ...entry.message, streaming: undefined } });

    const open = entries.find(hasOpenCalls);
    if (open) {
      await makeCalls(thread, open);
      continue;
    }
    if (interruption.outcome) return interruption.outcome;
    const last = entries.findLast(isHeard);
    if (!last || isLastWord(last)) return { status: 'done' };

    const rounds = entries.flatMap(({ message, round }) =>
      round && message.turnId === turnId ? [round] : [],
    );
    const calls = rounds.flatMap((round) => round.calls);
    if (calls.some((call) => call.refusal === 'cap')) return capped(maxCalls, 'tool call');
    if (rounds.length >= maxRounds) return capped(maxRounds, 'round');
    const ended = await askModel(thread, entries, maxCalls - calls.length);
    if (ended) return ended;
  }
}
