import {
  type Answer,
  type Choice,
  type Rule,
  type Scope,
  type SideEffect,
  scopeSchema,
} from '@countersign/protocol';
import { CountersignError } from '../countersign-error.ts';
import { parseCommandPattern } from './command-pattern.ts';
import { isWithin } from './narrowing.ts';
import type { Policy, Subject } from './policy.ts';
import { compileRules, isWholeTool } from './rule-set.ts';
import { completeRules, similarDenials, similarRules, toolTarget } from './similar.ts';

function isBroad(rule: Rule): boolean {
  if (rule.action !== 'allow') return false;
  return rule.command === undefined
    ? isWholeTool(rule)
    : parseCommandPattern(rule.command).words.length === 0;
}

function lastsAndIsBroad(rules: readonly Rule[], scope: string, { effects }: Subject): boolean {
  const changesFiles = effects.some(({ kind }) => kind === 'run' || kind === 'write');
  return (scope === 'workspace' || scope === 'always') && changesFiles && rules.some(isBroad);
}

/** Every answer that will be accepted for a call that asks. */
export function offerChoices(
  subject: Subject,
  policy: Policy,
  { subagent }: { subagent: boolean },
): Choice[] {
  const once: Choice = { decision: 'allow' };
  const denials: Choice[] = [{ decision: 'deny' }, { decision: 'deny', stop: true }];
  const similar = similarRules(subject, policy);
  if (similar.length === 0) return [once, ...denials];
  if (subagent) {
    return [
      once,
      { decision: 'allow', remember: { scope: 'run', match: 'similar' }, rules: similar },
      ...denials,
    ];
  }

  const isWeb = subject.effects.some(({ kind }) => kind === 'reach');
  const tool = isWeb
    ? similar
    : completeRules([{ action: 'allow', ...toolTarget(subject.tool) }], subject, policy);
  const remembering = (match: 'similar' | 'tool', rules: Rule[]): Choice[] =>
    scopeSchema.options.map((scope) => ({
      decision: 'allow',
      remember: { scope, match },
      rules,
      ...(lastsAndIsBroad(rules, scope, subject) && { confirm: true }),
    }));
  const refused = similarDenials(subject, policy);
  if (refused.length > 0) {
    denials.push({ decision: 'deny', remember: { scope: 'session', match: 'similar' }, rules: refused });
  }
  return [
    once,
    ...remembering('similar', similar),
    ...remembering('tool', tool),
    { decision: 'allow', remember: { scope: 'session', match: 'everything' }, confirm: true },
    ...denials,
  ];
}

function describe({ decision, stop, remember }: Answer | Choice): string {
  const remembered = remember ? ` and remember ${remember.match ?? 'similar'} (${remember.scope})` : '';
  return `${decision}${stop ? ' and stop' : ''}${remembered}`;
}

/** The choice that an answer makes, with the narrower rules that it gives. Throws if it may not be made. */
export function acceptAnswer(
  answer: Answer,
  choices: readonly Choice[],
  subject: Subject,
  policy: Policy,
): Choice {
  let choice = choices.find((offered) => describe(offered) === describe(answer));
  if (!choice) {
    throw new CountersignError(
      'choice-not-offered',
      `"${describe(answer)}" is not offered for this call. The choices are: ${choices.map(describe).join('; ')}.`,
    );
  }
  if (answer.rules) {
    const { rules } = answer;
    const offered = choice.rules ?? [];
    compileRules(rules, 'session');
    const wider = rules.find((rule) => !offered.some((wide) => isWithin(rule, wide, subject, policy)));
    if (wider) {
      throw new CountersignError(
        'rule-too-wide',
        `The rule ${JSON.stringify(wider)} covers more than was offered: ${JSON.stringify(offered)}.`,
      );
    }
    // Narrowing spares the confirmation that breadth needs, but not one that every yes to this call needs.
    const everyYes = choices.every(({ decision, confirm }) => decision === 'deny' || confirm);
    const broad = lastsAndIsBroad(rules, choice.remember?.scope ?? 'session', subject);
    choice = { ...choice, rules, confirm: broad || (everyYes && choice.confirm) };
  }
  if (choice.confirm && !answer.confirmed) {
    throw new CountersignError(
      'confirmation-required',
      `"${describe(choice)}" needs a second confirmation. Send the answer again with confirmed: true.`,
    );
  }
  return choice;
}

/** Whether a valid rule that is added by hand needs a second confirmation. */
export function needsConfirmation(
  rule: Rule,
  scope: Scope,
  sideEffectOf: (toolPattern: string) => SideEffect[],
): boolean {
  if (scope === 'session' || !isBroad(rule)) return false;
  return sideEffectOf(rule.tool ?? '*').some((sideEffect) => sideEffect !== 'none' && sideEffect !== 'read');
}
