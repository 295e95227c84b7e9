import type { Effect } from '@countersign/protocol';
import { copyJson } from '../json.ts';
import { judge } from '../policy/judge.ts';
import { mayRead, standsOut } from '../policy/may-read.ts';
import type { Subject } from '../policy/policy.ts';
import { checkState, saveState } from '../sessions/state.ts';
import { checkValue, loadNote, saveValue } from '../store/scopes.ts';
import type { Transaction } from '../store/transaction.ts';
import type { CheckedDefinition } from '../tools/define-tool.ts';
import type { ToolContext } from '../tools/tool.ts';
import { locate } from '../workspace/location.ts';
import type { HeldCall } from './held-call.ts';
import { policyOf } from './policy-of.ts';

/** What a tool gets of the runtime for one call, and what it leaves behind there. */
export interface ToolScope {
  context: ToolContext;
  /** The paths that the tool has located so far. */
  touched: Effect[];
  /** Stores the notes and the state that the tool has set. */
  saveValues(tx: Transaction): Promise<void>;
}

const signalOf = Symbol('signal');
type WithSignal = { [signalOf](): AbortSignal };

/** One getter for all calls. V8 puts each new getter among its old objects, where it would keep its whole call. */
const lazySignal = {
  enumerable: true,
  get(this: WithSignal): AbortSignal {
    return this[signalOf]();
  },
};

/** `judged` is empty while planning: what a call will ask for gives it no right to read until it is allowed. */
export function toolScope(
  held: HeldCall,
  tool: CheckedDefinition,
  judged: readonly Effect[] = [],
): ToolScope {
  const { core } = held;
  const { call, ledger } = held.record;
  const touched: Effect[] = [];
  const notes = new Map<string, unknown>();
  const state = new Map<string, unknown>();
  const policy = policyOf(core, call.subagent);
  const subject: Subject = { tool, effects: judged };
  const scope = core.scopes.session.key;

  const parts: Omit<ToolContext, 'signal'> & WithSignal = {
    callId: call.id,
    sessionId: core.id,
    turnId: call.turnId,
    createdAt: call.createdAt,
    owner: core.owner,
    subagent: call.subagent && { ...call.subagent },
    mode: policy.mode,
    workspace: core.workspace,
    dataDir: policy.dataDir,
    writableRoots: policy.writableRoots,
    [signalOf]: () => held.signal,
    asked: ledger.answer !== undefined,
    locate(path, access) {
      const location = locate(core.workspace, path);
      touched.push({ kind: access, ...location });
      return location;
    },
    // A host's hook may have its own view of the effect, and only a new round of the path asks it.
    allows: (effect) =>
      !core.runtime.hooks.authorize &&
      judge({ tool, effects: [effect] }, policyOf(core, call.subagent)).verdict === 'allow',
    ruledOut(effect) {
      const { because } = judge({ tool, effects: [effect] }, { ...policy, mode: 'default' });
      return because.rule?.action === 'deny';
    },
    mayRead: (location) => mayRead(location, subject, policy),
    standsOut: (file, named) => standsOut(file, named, tool, policy),
    notes: {
      get: async <Value>(key: string) =>
        notes.has(key) ? (notes.get(key) as Value) : loadNote<Value>(core.store, scope, key),
      set: (key, value) => void notes.set(key, checkValue(key, value)),
    },
    state: {
      get: <Value>(key: string) =>
        copyJson(state.has(key) ? (state.get(key) as Value) : core.state<Value>(key)),
      set: (key, value) => void state.set(key, checkState(key, value)),
    },
    resource: (key, create) => core.resources.use(key, create),
  };
  const context = Object.defineProperty(parts, 'signal', lazySignal) as ToolContext & WithSignal;

  async function saveValues(tx: Transaction): Promise<void> {
    for (const [key, value] of notes) await saveValue(tx, 'notes', scope, key, value);
    for (const [key, value] of state) await saveState(tx, core, key, value, held.record.call.decision?.by);
  }
  return { context, touched, saveValues };
}
