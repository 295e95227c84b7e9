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
  'rule.write': 'edits to {value}',
  'rule.read': 'reading {value}',
  'rule.path': 'reading and editing {value}',
  'rule.host': 'requests to {value}',
  'rule.effect': '{value}',
  'rule.tool': 'every use of {value}',
  'rule.withTool': '{what} with {tool}',
  'rule.separator': ', ',
} satisfies Strings;

function commandText(command: string | string[]): string {
  if (typeof command === 'string') return command;
  return command.map((word) => (/^[^\s'"\\]+$/.test(word) ? word : JSON.stringify(word))).join(' ');
}

/** What a rule is about, as the key of a string and the value for its hole. */
export function subjectOf(rule: Rule): [key: keyof typeof ruleStrings, value: string] {
  const { command, path, access, host, effect, tool = '*' } = rule;
  if (rule.readOnlyCommands) return ['rule.readOnlyCommands', ''];
  if (command) return ['rule.command', commandText(command)];
  if (path === '**' && access === 'write') return ['rule.workspaceEdits', ''];
  if (path) return [`rule.${access ?? 'path'}`, path];
  if (host) return ['rule.host', host];
  if (effect === 'network' || effect === 'unsandboxed') return [`rule.${effect}`, ''];
  return effect ? ['rule.effect', effect] : ['rule.tool', tool];
}

const code = (text: string): ReactNode => (
  <code className="cs-inline-code" dir="ltr">
    <VisibleText text={text} />
  </code>
);

export interface RuleTextProps {
  rule: Rule;
  /** The call stands above, so a long exact command need not be repeated in full. */
  brief?: boolean;
}

/** What a rule covers, in words that follow "Allow" or "Deny". */
export function RuleText({ rule, brief }: RuleTextProps): ReactNode {
  const t = useStrings(ruleStrings);
  const [subject, whole] = subjectOf(rule);
  const start =
    brief && subject === 'rule.command' && !whole.endsWith('*') && /^.{30}(?=.{70})/su.exec(whole);
  const [key, value] = start ? (['rule.longCommand', `${start[0]}…`] as const) : [subject, whole];
  const what = <RichText fill={(holes) => t(key, holes)} values={{ value: code(value) }} />;
  if (!rule.tool || key === 'rule.tool') return what;
  return <RichText fill={(holes) => t('rule.withTool', holes)} values={{ what, tool: code(rule.tool) }} />;
}

export function RuleList({ rules }: { rules: readonly Rule[] }): ReactNode {
  const t = useStrings(ruleStrings);
  return rules.map((rule, index) => (
    <Fragment key={JSON.stringify(rule)}>
      {index > 0 && t('rule.separator')}
      <RuleText rule={rule} brief />
    </Fragment>
  ));
}
