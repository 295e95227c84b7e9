import { existsSync } from 'node:fs';
import { join } from 'node:path';
import {
  type Call,
  type DiffFile,
  type Effect,
  effectSchema,
  type Preview,
  phraseSchema,
  previewSchema,
} from '@countersign/protocol';
import { z } from 'zod';
import { messageOf } from '../countersign-error.ts';
import { copyJson } from '../json.ts';
import { parse } from '../parse.ts';
import { say } from '../phrase.ts';
import { judge } from '../policy/judge.ts';
import { isOn } from '../sessions/switches.ts';
import { sha256 } from '../sha256.ts';
import { withoutContents } from '../store/contents.ts';
import { type CheckedDefinition, timeoutSchema } from '../tools/define-tool.ts';
import type { Plan, PlannedEffect } from '../tools/tool.ts';
import type { FileChange } from '../workspace/file-change.ts';
import { locate } from '../workspace/location.ts';
import { isInside } from '../workspace/paths.ts';
import { checkWritable } from '../workspace/writer.ts';
import { diffFileOf } from './diff-file.ts';
import type { HeldCall } from './held-call.ts';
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

/** Policy and cards rely on these shapes, and a host's tool may be plain JavaScript. */
const planSchema = z.object({
  summary: z.union([z.string().min(1), z.object({ text: z.string(), phrase: phraseSchema })]),
  effects: z
    .array(z.union([z.object({ kind: z.enum(['read', 'write']), path: z.string() }), effectSchema]))
    .optional(),
  preview: previewSchema.optional(),
  timeoutMs: timeoutSchema.optional(),
});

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

/** Derives the effects, the preview and the digest. */
export function completePlan(
  { core: { workspace }, record: { ledger } }: HeldCall,
  base: Pick<CallPlan, 'tool' | 'input' | 'failure'>,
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
    ledger.inputHash,
  ];
  return {
    ...base,
    own,
    changes,
    effects,
    summary: text.length > maxSummaryChars ? `${text.slice(0, maxSummaryChars).toWellFormed()}…` : text,
    phrase,
    preview,
    digest: sha256(JSON.stringify(signed)),
  };
}

/** When it asks, a tool that shows nothing of its own shows its input. */
export const previewOf = (plan: CallPlan, input: unknown): Preview => plan.preview ?? fieldsPreview(input);

const plainPlan = ({ name }: CheckedDefinition): Plan => ({
  summary: say('tool.use', 'Use {tool}', { tool: name }),
});

async function askTool(held: HeldCall, tool: CheckedDefinition, input: unknown): Promise<CallPlan> {
  const { core } = held;
  const { call } = held.record;
  const { context, touched } = toolScope(held, tool);
  try {
    const own = (await tool.plan?.(input, context)) as Plan<unknown>;
    parse(planSchema, own, 'invalid-plan', `The plan of ${tool.name}`);
    if (own.changes && !own.external) checkWritable(core.workspace, own.changes);
    return completePlan(held, { tool, input }, own);
  } catch (error) {
    const reads = touched.map((effect) => ({ ...effect, kind: 'read' }) as Effect);
    const mayBeTold =
      reads.length === 0 ||
      judge({ tool, effects: reads }, policyOf(core, call.subagent)).verdict === 'allow';
    const effects = [...touched, ...reads.filter((_, index) => touched[index]?.kind === 'write')];
    const failed = { ...plainPlan(tool), effects, boundTo: messageOf(error) };
    return completePlan(held, { tool, input, failure: { error, mayBeTold } }, failed);
  }
}

export function planCall(held: HeldCall): CallPlan | Promise<CallPlan> {
  const { core } = held;
  const { call, ledger } = held.record;
  const tool = core.runtime.tools.get(call.tool, ledger.version);
  const input = parse(tool.input, copyJson(call.input), 'invalid-input', `The input of ${tool.name}`);
  // A tool that is switched off is denied, and none of its code may run before that.
  return tool.plan && isOn(core, tool.name)
    ? held.guard(askTool(held, tool, input))
    : completePlan(held, { tool, input }, plainPlan(tool));
}
