import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Call, DiffFile, Effect, Preview } from '@countersign/protocol';
import { CountersignError, messageOf } from '../countersign-error.ts';
import { parse } from '../parse.ts';
import { say } from '../phrase.ts';
import { judge } from '../policy/judge.ts';
import { isOn } from '../sessions/switches.ts';
import { sha256 } from '../sha256.ts';
import { withoutContents } from '../store/contents.ts';
import type { CheckedDefinition } from '../tools/define-tool.ts';
import type { Plan, PlannedEffect } from '../tools/tool.ts';
import type { FileChange } from '../workspace/file-change.ts';
import { locate } from '../workspace/location.ts';
import { isInside } from '../workspace/paths.ts';
import { diffFileOf } from './diff-file.ts';
import type { HeldCall } from './held-call.ts';
import { canonical } from './input.ts';
import { policyOf } from './policy-of.ts';
import { toolScope } from './tool-context.ts';

/** A tool's plan, with all that the runtime derives from it. */
export interface CallPlan
  extends Required<Pick<Call, 'digest' | 'summary' | 'effects'>>,
    Pick<Call, 'phrase' | 'preview'> {
  tool: CheckedDefinition;
  /** As the tool's schema gave it back. */
  input: unknown;
  own: Plan<unknown>;
  changes: FileChange[];
  /**
   * Planning failed. Its error can tell of a file's contents, as a near match does, so the agent is told at once
   * only if it may read every file that planning touched.
   */
  failure?: { error: unknown; mayBeTold: boolean };
}

const maxSummaryChars = 300;

function resolveEffect(workspace: string, effect: PlannedEffect): Effect {
  if (effect.kind !== 'read' && effect.kind !== 'write') return effect as Effect;
  const located = 'realPath' in effect ? effect : { ...effect, ...locate(workspace, effect.path) };
  // Outside the workspace, "similar" is one folder: this one if it is a folder, else the one that it is in.
  const outsideFolder =
    located.kind === 'read' &&
    !isInside(workspace, located.realPath) &&
    existsSync(join(located.realPath, '/'));
  return outsideFolder ? { ...located, kind: 'read', folder: true } : located;
}

function effectsOfChange({ path, realPath, before, from }: FileChange): Effect[] {
  const effects: Effect[] = [{ kind: 'write', path, realPath }];
  if (from) effects.push({ kind: 'write', ...from });
  // A card shows the old contents, and an edit that succeeds tells the agent something of them.
  if (before) effects.push({ kind: 'read', ...(from ?? { path, realPath }) });
  return effects;
}

const fieldsPreview = (input: unknown): Preview => ({
  kind: 'fields',
  fields: typeof input === 'object' && input !== null && !Array.isArray(input) ? { ...input } : { input },
});

/** Derives the effects, the preview and the digest. `shown` is the input as JSON, which is what a card can show. */
export function completePlan(
  workspace: string,
  base: Pick<CallPlan, 'tool' | 'input' | 'failure'>,
  shown: unknown,
  own: Plan<unknown>,
): CallPlan {
  const { tool } = base;
  const changes = own.changes ?? [];
  const effects = [
    ...(own.effects ?? []).map((effect) => resolveEffect(workspace, effect)),
    ...changes.flatMap(effectsOfChange),
  ];
  if (effects.length === 0) effects.push({ kind: 'custom', name: tool.name, sideEffect: tool.sideEffect });
  const { text, phrase } =
    typeof own.summary === 'string' ? { text: own.summary, phrase: undefined } : own.summary;
  const files: DiffFile[] = changes.map((change) => diffFileOf(workspace, change));
  const preview = own.preview ?? (files.length > 0 ? { kind: 'diff', files } : undefined);
  // A picture of the screen differs from one moment to the next, and the answer is for the place on it.
  const signedPreview = preview?.kind === 'screen' ? { ...preview, image: undefined } : preview;
  const signed = [
    tool.name,
    tool.version,
    tool.fingerprint,
    effects,
    changes.map(withoutContents),
    own.boundTo,
    text,
    signedPreview,
  ];
  return {
    ...base,
    own,
    changes,
    effects,
    summary: text.length > maxSummaryChars ? `${text.slice(0, maxSummaryChars).toWellFormed()}…` : text,
    phrase,
    preview,
    digest: sha256(JSON.stringify(signed) + canonical(shown)),
  };
}

/** When it asks, a tool that shows nothing of its own shows its input. */
export const previewOf = (plan: CallPlan, input: unknown): Preview => plan.preview ?? fieldsPreview(input);

export async function planCall(held: HeldCall, shown: unknown): Promise<CallPlan> {
  const { core } = held;
  const { call, ledger } = held.record;
  const tool = core.runtime.tools.get(call.tool, ledger.version);
  const input = parse(tool.input, shown, 'invalid-input', `The input of ${tool.name}`);
  const summary = say('tool.use', 'Use {tool}', { tool: tool.name });
  // A tool that is switched off is denied, and none of its code may run before that.
  if (!tool.plan || !isOn(core, tool.name))
    return completePlan(core.workspace, { tool, input }, shown, { summary });

  const { context, touched } = toolScope(held, tool);
  try {
    const own = await tool.plan(input, context);
    if (!own?.summary) throw new CountersignError('invalid-plan', `The plan of ${tool.name} has no summary.`);
    return completePlan(core.workspace, { tool, input }, shown, own);
  } catch (error) {
    const reads = touched.map((effect) => ({ ...effect, kind: 'read' }) as Effect);
    const mayBeTold =
      reads.length === 0 ||
      judge({ tool, effects: reads }, policyOf(core, call.subagent)).verdict === 'allow';
    const effects = [...touched, ...reads.filter((_, index) => touched[index]?.kind === 'write')];
    const failed = { summary, effects, boundTo: messageOf(error) };
    return completePlan(core.workspace, { tool, input, failure: { error, mayBeTold } }, shown, failed);
  }
}
