'use client';
import type { Rule } from '@countersign/protocol';
import { Fragment, type ReactNode } from 'react';
import { RichText } from '../primitives/rich-text.tsx';
import { VisibleText } from '../primitives/visible-text.tsx';
import { type Strings, useStrings } from '../strings/strings.tsx';

export const ruleStrings = {
  'rule.readOnlyCommands': 'read-only commands',
  'rule.command': '{value}',
  'rule.longCommand': 'exactly the command above that starts {value}',
  'rule.network': 'network access',
  'rule.unsandboxed': 'running outside the sandbox',
  'rule.workspaceEdits': 'edits in this workspace',
  'rule.anyWorkspaceEdits': 'edits in any workspace',
  'rule.write': 'edits to {value}',
  'rule.read': 'reading {value}',
  'rule.path': 'reading and editing {value}',
  'rule.host': 'requests to {value}',
  'rule.effect': '{value}',
  'rule.tool': 'every use of {value}',
  'rule.withEffect': '{what} (including {effect})',
  'rule.withTool': '{what} with {tool}',
  'rule.separator': ', ',
} satisfies Strings;

function commandText(command: string | string[]): string {
  if (typeof command === 'string') return command;
  return command.map((word) => (/^[^\s'"\\]+$/.test(word) ? word : JSON.stringify(word))).join(' ');
}

/** The key of a string, and the value for its hole. */
type Subject = [key: keyof typeof ruleStrings, value: string];

const effectOf = (effect: string): Subject =>
  effect === 'network' || effect === 'unsandboxed' ? [`rule.${effect}`, ''] : ['rule.effect', effect];

/** What a rule is about. */
export function subjectOf(rule: Rule, scope?: string): Subject {
  const { command, path, access, host, effect, tool = '*' } = rule;
  if (rule.readOnlyCommands) return ['rule.readOnlyCommands', ''];
  if (command) return ['rule.command', commandText(command)];
  if (path === '**' && access === 'write')
    return [scope === 'always' ? 'rule.anyWorkspaceEdits' : 'rule.workspaceEdits', ''];
  if (path) return [`rule.${access ?? 'path'}`, path];
  if (host) return ['rule.host', host];
  return effect ? effectOf(effect) : ['rule.tool', tool];
}

const code = (text: string): ReactNode => (
  <code className="cs-inline-code" dir="ltr">
    <VisibleText text={text} />
  </code>
);

export interface RuleTextProps {
  rule: Rule;
  /** Where the rule holds, which the words for some rules depend on. */
  scope?: string;
  /** The call stands above, so a long exact command need not be repeated in full. */
  brief?: boolean;
}

/** What a rule covers, in words that follow "Allow" or "Deny". */
export function RuleText({ rule, scope, brief }: RuleTextProps): ReactNode {
  const t = useStrings(ruleStrings);
  const [subject, whole] = subjectOf(rule, scope);
  const start =
    brief && subject === 'rule.command' && !whole.endsWith('*') && /^.{30}(?=.{70})/su.exec(whole);
  const [key, value] = start ? (['rule.longCommand', `${start[0]}…`] as const) : [subject, whole];
  const say = (key: Subject[0], values: Record<string, ReactNode>): ReactNode => (
    <RichText fill={(holes) => t(key, holes)} values={values} />
  );
  let what = say(key, { value: code(value) });
  if (rule.command && rule.effect) {
    const [effectKey, name] = effectOf(rule.effect);
    what = say('rule.withEffect', { what, effect: say(effectKey, { value: code(name) }) });
  }
  return rule.tool && key !== 'rule.tool' ? say('rule.withTool', { what, tool: code(rule.tool) }) : what;
}

export function RuleList({ rules, scope }: { rules: readonly Rule[]; scope?: string }): ReactNode {
  const t = useStrings(ruleStrings);
  return rules.map((rule, index) => (
    <Fragment key={JSON.stringify(rule)}>
      {index > 0 && t('rule.separator')}
      <RuleText rule={rule} scope={scope} brief />
    </Fragment>
  ));
}
