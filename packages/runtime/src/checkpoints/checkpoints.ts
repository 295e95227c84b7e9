import { setTimeout as delay } from 'node:timers/promises';
import {
  type Actor,
  type Checkpoint,
  checkpointSchema,
  type Effect,
  type RewindOptions,
  type RewindPreview,
  type RewindResult,
  rewindOptionsSchema,
} from '@countersign/protocol';
import { z } from 'zod';
import { cancelCalls } from '../calls/cancel.ts';
import type { CallPlan } from '../calls/plan.ts';
import { CountersignError } from '../countersign-error.ts';
import { parse } from '../parse.ts';
import { say } from '../phrase.ts';
import type { RuntimeCore } from '../runtime-core.ts';
import type { SessionCore } from '../sessions/session-core.ts';
import { loadCall } from '../store/calls.ts';
import { saveLargeContents } from '../store/contents.ts';
import type { Transaction } from '../store/transaction.ts';
import { defineTool } from '../tools/define-tool.ts';
import type { Tool } from '../tools/tool.ts';
import { footprintOf } from './authorship.ts';
import { countAfter } from './conversation.ts';
import {
  appendEntry,
  loadCheckpoint,
  loadCheckpoints,
  loadEntries,
  pathChangesOf,
  removeEntry,
  saveCheckpoint,
} from './journal.ts';
import { Observer, type Run } from './observer.ts';
import { forgetBefore, spend } from './quota.ts';
import { applyRewind, newCheckpoint, previewRewind } from './rewind.ts';

type FollowedCall = CallPlan & { callId: string; readOnly: boolean };

export interface Watch {
  /** Runs in the transaction that records "started". */
  record(tx: Transaction): Promise<void>;
  /**
   * `written` says whether the plan's changes landed, and `unfinished` is the tool's work if the call was cut
   * short. Gives whether the call can be undone, and never rejects.
   */
  end(written: boolean, unfinished?: Promise<unknown>): Promise<boolean>;
}

export const checkpointOptionsSchema = z.object({
  checkpointBytes: z
    .int()
    .positive()
    .default(2 ** 29)
    .describe("The quota for a session's earlier file contents, and for the copy of a workspace"),
});
export type CheckpointOptions = z.input<typeof checkpointOptionsSchema>;

const maxLabelLength = 200;
/** How long a tool that was cut short is still followed. A command may write until it has been killed. */
const dyingMs = 2000;

/** Keeps a journal of what each session changes, and takes it back to a checkpoint or for one call. */
export class Checkpoints {
  readonly tools: Tool[];
  readonly maxBytes: number;
  readonly #runtime: RuntimeCore;
  readonly #observers = new Map<string, Observer>();

  constructor(runtime: RuntimeCore) {
    this.#runtime = runtime;
    this.maxBytes = parse(
      checkpointOptionsSchema,
      runtime.options,
      'invalid-options',
      'An option',
    ).checkpointBytes;
    this.tools = [
      defineTool({
        name: 'create_checkpoint',
        description: 'Mark the present state of the files, so that the user can rewind to it.',
        guide:
          'A checkpoint is taken before each message of the user. Add one only before a risky step in the middle of a task.',
        sideEffect: 'none',
        input: z.strictObject({
          label: z.string().min(1).max(maxLabelLength).describe('What the user will know it by'),
        }),
        output: checkpointSchema,
        plan: ({ label }) => ({
          summary: say('checkpoint.create', 'Create the checkpoint {label}', { label }),
        }),
        execute: async ({ input: { label }, sessionId }) => {
          const core = (await runtime.sessions.find(sessionId)) as SessionCore;
          return {
            text: `Created the checkpoint ${JSON.stringify(label)}.`,
            data: await this.create(core, label, 'manual'),
          };
        },
      }),
    ];
  }

  /** Called just before a call has its effect, under the lock on its paths. */
  async follow(core: SessionCore, call: FollowedCall): Promise<Watch | undefined> {
    if (call.changes.length > 0) return this.#followChanges(core, call);
    if (!mayWriteByItself(call)) return undefined;
    const run: Run = { core, callId: call.callId, ...footprintOf(core.workspace, call.effects) };
    const observer = this.#observer(core);
    await observer.start(run);
    return {
      record: async () => {},
      async end(_written, unfinished) {
        if (unfinished) {
          const over = [Promise.allSettled([unfinished]), delay(dyingMs, undefined, { ref: false })];
          void Promise.race(over).then(() => observer.end(run));
        }
        await (unfinished ? observer.catchUp() : observer.end(run));
        return run.undoable === true;
      },
    };
  }

  async create(
    core: SessionCore,
    label: string,
    kind: 'message' | 'manual' = 'message',
  ): Promise<Checkpoint> {
    const observer = this.#observer(core);
    await observer.catchUp();
    const checkpoint = newCheckpoint(label.slice(0, maxLabelLength).toWellFormed(), kind);
    await core.store.commit((tx) => saveCheckpoint(tx, core.id, checkpoint));
    if (kind === 'message') observer.warm();
    return checkpoint;
  }

  /** Newest first. */
  list(core: SessionCore, page: { before?: number; limit?: number } = {}): Promise<Checkpoint[]> {
    return loadCheckpoints(core.store, core.id, page);
  }

  async preview(core: SessionCore, id: string): Promise<RewindPreview> {
    const { position } = await find(core, id);
    const preview = await previewRewind(core, this.#observer(core), { after: position });
    return { ...preview, conversation: await countAfter(core, position) };
  }

  async rewind(
    core: SessionCore,
    id: string,
    options: RewindOptions | undefined,
    by: Actor,
  ): Promise<RewindResult> {
    const {
      conversation = false,
      files = !conversation,
      ...rest
    } = parse(rewindOptionsSchema, options ?? {}, 'invalid-input', 'The rewind');
    if (!files && !conversation)
      throw new CountersignError('invalid-input', 'Rewind the files, the conversation or both.');
    const { position, label } = await find(core, id);
    // A question that is hidden could never be answered.
    if (conversation)
      await cancelCalls(core, (call) => call.position > position, 'The conversation was rewound.', by);
    const summary = `Rewind to ${label}`.slice(0, maxLabelLength).toWellFormed();
    return applyRewind(core, this.#observer(core), {
      ...rest,
      files,
      conversation,
      after: position,
      summary,
      by,
    });
  }

  async undo(core: SessionCore, callId: string, by: Actor): Promise<RewindResult> {
    const call = (await loadCall(core.store, core.id, callId))?.call;
    if (!call) throw new CountersignError('not-found', `The session has no call ${callId}.`);
    if ((await loadEntries(core.store, core.id, 0, callId)).length === 0) {
      throw new CountersignError(
        'nothing-to-undo',
        'That call has no changes of its own to put back, or they are past the quota.',
      );
    }
    const summary = `Undo ${call.summary ?? call.tool}`;
    return applyRewind(core, this.#observer(core), {
      files: true,
      conversation: false,
      after: 0,
      callId,
      summary,
      by,
    });
  }

  /** Forgets every checkpoint and change before a time. */
  prune(before: number): Promise<void> {
    return this.#runtime.store.commit((tx) => forgetBefore(tx, before));
  }

  async close(): Promise<void> {
    await Promise.all(this.#observers.values().map((observer) => observer.close()));
  }

  /** The entry comes before the write, so that a kill cannot leave a change that has none. */
  async #followChanges(core: SessionCore, { callId, changes }: FollowedCall): Promise<Watch> {
    await saveLargeContents(core.store, core.id, changes);
    const paths = pathChangesOf(changes);
    const release = await this.#observer(core).exempt(paths.map((change) => change.path));
    let position = 0;
    return {
      async record(tx) {
        position = await appendEntry(tx, core.id, callId, { changes: paths });
      },
      async end(written) {
        await release();
        if (!written) {
          const remove = (): Promise<void> => core.store.commit((tx) => removeEntry(tx, core.id, position));
          await core.runtime.inBackground('Dropping a change that did not land', remove);
        }
        spend(
          core,
          changes.reduce(
            (sum, { before, after }) => sum + (before?.bytes.length ?? 0) + (after?.bytes.length ?? 0),
            0,
          ),
        );
        return written;
      },
    };
  }

  #observer({ workspace }: SessionCore): Observer {
    return this.#observers.getOrInsertComputed(workspace, () => new Observer(this.#runtime, workspace));
  }
}

function mayWriteByItself({ preview, effects, readOnly }: FollowedCall): boolean {
  const writes = (effect: Effect): boolean =>
    effect.kind === 'run' ||
    effect.kind === 'write' ||
    (effect.kind === 'custom' && effect.sideEffect === 'write');
  return !readOnly && (preview?.kind === 'command' || effects.some(writes));
}

async function find(core: SessionCore, id: string): Promise<Checkpoint> {
  const checkpoint = await loadCheckpoint(core.store, core.id, String(id));
  if (checkpoint) return checkpoint;
  throw new CountersignError(
    'not-found',
    `The session has no checkpoint ${id}. The oldest are dropped to keep within the quota.`,
  );
}
