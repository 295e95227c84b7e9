import type { CallOptions, Result, Runtime, Session } from '@countersign/runtime';
import { fingerprintOf } from '@countersign/runtime/external';
import type { Agent, RunState, RunToolApprovalItem } from '@openai/agents-core';
import { askAbout, endsTurn } from '../outside-tool.ts';
import { interruptedCall } from './interrupted-call.ts';

type State = Pick<RunState<unknown, Agent>, 'getInterruptions' | 'approve' | 'reject' | 'history'>;

const spent =
  'This call was allowed before and may have run then, so it was not run again. Check before you repeat it.';

/** A saved state can be resumed any number of times, and a yes is for one of them. */
async function spend(session: Session, callId: string): Promise<boolean> {
  const uses = await session
    .notes()
    .update<number>(`openai-agents:allowed:${callId}`, (count = 0) => count + 1);
  return uses === 1;
}

/** The id stays the same when a state is saved and restored, so its question is rejoined and not asked again. */
function callIdOf(
  { rawItem }: RunToolApprovalItem,
  request: unknown,
  place: number,
  turnId?: string,
): string {
  const id = 'callId' in rawItem ? rawItem.callId : rawItem.id;
  return `openai-${fingerprintOf([id, 'name' in rawItem && rawItem.name, request, place, turnId])}`;
}

/**
 * Puts the interruptions of an OpenAI Agents run before a session's rules and cards, and writes the answers into
 * its state. Gives whether to resume the run: not when it is finished, or when a person has stopped it.
 *
 * ```ts
 * let result = await run(agent, prompt);
 * while (await answerInterruptions(runtime, session, result.state)) result = await run(agent, result.state);
 * ```
 */
export async function answerInterruptions(
  runtime: Runtime,
  session: Session,
  state: State,
  options: Pick<CallOptions, 'signal' | 'turnId' | 'requestedBy'> = {},
): Promise<boolean> {
  const place = state.history.length;
  const answers = await Promise.all(
    state
      .getInterruptions()
      .map(async (item): Promise<{ item: RunToolApprovalItem; result: Result; callId: string }> => {
        const { tool, request } = interruptedCall(item);
        const callId = callIdOf(item, request, place, options.turnId);
        return {
          item,
          callId,
          result: await askAbout(runtime, session, tool, request, { ...options, callId }),
        };
      }),
  );
  // A stopped run keeps its state as it was, so that no yes is spent on a call that will not be made.
  if (answers.some(({ result }) => endsTurn(result))) return false;
  for (const { item, result, callId } of answers) {
    if (result.status !== 'done') state.reject(item, { message: result.text });
    else if (await spend(session, callId)) state.approve(item);
    else state.reject(item, { message: spent });
  }
  return answers.length > 0;
}
