import { homedir } from 'node:os';
import { dirname } from 'node:path';
import type { Effect, EffectOf, Rule } from '@countersign/protocol';
import { displayPath, isInside } from '../workspace/paths.ts';
import type { Finding } from './because.ts';
import { formatCommandPattern } from './command-pattern.ts';
import { mainCommands } from './facts.ts';
import { findingsOf } from './judge.ts';
import { escapePath } from './path-pattern.ts';
import type { Policy, Subject } from './policy.ts';
import { compileRules, isWholeTool } from './rule-set.ts';

type Target = Omit<Rule, 'action'>;

const maxRules = 50;
const siteName = /^(?:[\w-]+\.)*[\w-]+\.?$|^\[[\da-f:]+\]$/i;

/** What a rule on the whole of this tool says, so that it lapses if the tool's definition changes. */
export function toolTarget({ name, fingerprint }: Subject['tool']): Target {
  return fingerprint === undefined ? { tool: name } : { tool: name, definition: fingerprint };
}

function commandTarget({ argv, forms = [argv], stem, unknown }: EffectOf<'run'>): Target | undefined {
  const kept = (forms.at(-1) ?? argv).slice(0, stem);
  const words = kept.filter((word) => word !== null);
  const open = stem !== undefined;
  // As the last word of a rule, `*` would stand for any arguments.
  if (unknown || !words[0] || words.length < kept.length || (!open && words.at(-1) === '*')) return undefined;
  return { command: formatCommandPattern({ words, open }) };
}

function folderTarget({ realPath, folder }: EffectOf<'read'>, workspace: string): Target | undefined {
  const parent = folder ? realPath : dirname(realPath);
  // A file that happens to lie in the home folder, or above the workspace, does not open all that is there.
  if (isInside(parent, homedir()) || (!folder && isInside(parent, workspace))) {
    return folder ? undefined : { path: escapePath(realPath), access: 'read' };
  }
  return { path: `${escapePath(parent)}/**`, access: 'read' };
}

function targetOf(effect: Effect, { tool }: Subject, { workspace }: Policy): Target | undefined {
  switch (effect.kind) {
    case 'run':
      return commandTarget(effect);
    case 'read':
      return folderTarget(effect, workspace);
    case 'reach':
      return siteName.test(effect.host) ? { host: effect.host } : undefined;
    case 'custom':
      return effect.name === tool.name && !effect.escalation
        ? toolTarget(tool)
        : { ...toolTarget(tool), effect: effect.name };
    case 'write': {
      if (!isInside(workspace, effect.realPath)) return undefined;
      // A yes to a note or an artifact is not a yes to editing the project.
      const isOwnFile = displayPath(workspace, effect.realPath).startsWith('.countersign/');
      return isOwnFile && effect.part === undefined ? toolTarget(tool) : { path: '**', access: 'write' };
    }
  }
}

function withRules(policy: Policy, rules: readonly Rule[]): Policy {
  if (rules.length === 0) return policy;
  return { ...policy, ruleSets: [...policy.ruleSets, compileRules(rules, 'session')] };
}

function mayBeRemembered({ verdict, step, reason }: Finding): boolean {
  return verdict === 'allow' || step === 8 || reason === 'readOutside';
}

/** The rules that one part of a call needs besides `policy`. Undefined if none will do. */
function rulesForPart(part: Subject, policy: Policy): Rule[] | undefined {
  let rules: Rule[] = [];
  let last: Effect | undefined;
  while (rules.length <= maxRules) {
    const findings = findingsOf(part, withRules(policy, rules));
    if (!findings.every(mayBeRemembered)) break;
    const effect = findings.find(({ verdict }) => verdict === 'ask')?.effect;
    if (!effect) return rules;
    const isReadOnly = effect.kind === 'run' && effect.readOnly;
    const target = isReadOnly ? { readOnlyCommands: true as const } : targetOf(effect, part, policy);
    if (!target || effect === last) break;
    const rule: Rule = { action: 'allow', ...target };
    // A rule on the whole tool may make the earlier ones needless. Those that it does not are found again.
    rules = isWholeTool(rule) ? [rule] : [...rules, rule];
    last = effect;
  }
  return undefined;
}

/** A safeguard is lifted for these commands alone, and not for all that are allowed. Undefined if it cannot be. */
function rulesForLifts(lifts: Effect[], subject: Subject, policy: Policy): Rule[] | undefined {
  const rules = new Map<string, Rule>();
  for (const finding of lifts.length > 0 ? findingsOf(subject, policy) : []) {
    const { effect, verdict } = finding;
    if (effect.kind !== 'custom' || !lifts.includes(effect) || verdict === 'allow') continue;
    for (const run of mainCommands(subject.effects)) {
      const target = mayBeRemembered(finding) && commandTarget(run);
      if (!target) return undefined;
      rules.set(`${effect.name} ${target.command}`, { action: 'allow', ...target, effect: effect.name });
    }
  }
  return rules.size > maxRules ? undefined : [...rules.values()];
}

/** Adds to `given` until the call is allowed. Empty if it cannot be. */
export function completeRules(given: readonly Rule[], subject: Subject, policy: Policy): Rule[] {
  const { tool, effects } = subject;
  const isCommand = effects.some(({ kind }) => kind === 'run');
  const lifts = effects.filter((effect) => isCommand && effect.kind === 'custom' && effect.escalation);
  const lifting = rulesForLifts(lifts, subject, policy);
  if (!lifting) return [];
  // A part at a time, so that a long command is not judged whole again for each rule.
  const parts = Map.groupBy(
    effects.filter((effect) => !lifts.includes(effect)),
    (effect) => ('part' in effect ? effect.part : undefined),
  );
  const rules = [...given, ...lifting];
  let granted = withRules(policy, rules);
  for (const own of parts.size > 0 ? parts.values() : [[]]) {
    const more = rulesForPart({ tool, effects: own }, granted);
    if (!more || rules.push(...more) > maxRules) return [];
    granted = withRules(granted, more);
  }
  return rules;
}

/** The fewest narrow rules that allow this call. Empty where it needs none, or none may be offered. */
export function similarRules(subject: Subject, policy: Policy): Rule[] {
  return completeRules([], subject, policy);
}

/** Rules that deny calls like this one, and leave alone the parts of it that are harmless. */
export function similarDenials(subject: Subject, policy: Policy): Rule[] {
  const asked = findingsOf(subject, policy)
    .filter(({ verdict, effect }) => verdict === 'ask' && !(effect.kind === 'write' && effect.operand))
    .map(({ effect }) => effect)
    // Denying a folder above the workspace would deny the workspace too.
    .filter((effect) => !(effect.kind === 'read' && isInside(effect.realPath, policy.workspace)));
  const weighty = asked.filter((effect) => !(effect.kind === 'run' && effect.readOnly));
  const rules = (weighty.length > 0 ? weighty : asked).flatMap((effect): Rule[] => {
    const { definition: _, ...target } = targetOf(effect, subject, policy) ?? {};
    return Object.keys(target).length > 0 ? [{ action: 'deny', ...target }] : [];
  });
  return [...new Map(rules.map((rule) => [JSON.stringify(rule), rule])).values()];
}
