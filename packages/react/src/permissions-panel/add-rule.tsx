'use client';
import type { Rule, Scope } from '@countersign/protocol';
import { type FormEvent, useId, useState } from 'react';
import { hasCode } from '../client/request-error.ts';
import { Confirmation } from '../primitives/confirmation.tsx';
import { ErrorNote } from '../primitives/note.tsx';
import { composeHandlers, type Part, part } from '../primitives/parts.ts';
import { RichText } from '../primitives/rich-text.tsx';
import { Select } from '../primitives/select.tsx';
import { useAction } from '../primitives/use-action.ts';
import { RuleText } from '../rules/rule-text.tsx';
import { usePermissions } from './root.tsx';

interface Subject {
  /** The key of the rule that takes the pattern. */
  key: 'command' | 'path' | 'host' | 'tool' | 'readOnlyCommands';
  example?: string;
  access?: Rule['access'];
}

const subjects = {
  command: { key: 'command', example: 'npm test *' },
  readOnlyCommands: { key: 'readOnlyCommands' },
  write: { key: 'path', example: 'src/**', access: 'write' },
  read: { key: 'path', example: 'private/**', access: 'read' },
  path: { key: 'path', example: 'docs/**' },
  host: { key: 'host', example: '*.example.com' },
  tool: { key: 'tool', example: 'mcp:tracker:*' },
} satisfies Record<string, Subject>;
type SubjectName = keyof typeof subjects;

/** A form for one rule. The runtime checks the pattern, and says when a rule is broad enough to confirm. */
export const AddRule: Part<'form'> = /* @__PURE__ */ part('form', 'add-rule', function useAddRule(props) {
  const { onAddRule, offline, t } = usePermissions();
  const { run, error } = useAction();
  const [action, setAction] = useState<Rule['action']>('allow');
  const [subject, setSubject] = useState<SubjectName>('command');
  const [scope, setScope] = useState<Scope>('session');
  const [pattern, setPattern] = useState('');
  const [unconfirmed, setUnconfirmed] = useState<{ rule: Rule; scope: Scope }>();
  const hintId = useId();
  if (!onAddRule) return null;

  const { key, example, access }: Subject = subjects[subject];
  const add = async (rule: Rule, where: Scope, confirmed: boolean): Promise<void> => {
    await onAddRule(rule, where, confirmed);
    setPattern('');
  };
  function submit(event: FormEvent): void {
    event.preventDefault();
    const rule: Rule = { action, [key]: example ? pattern.trim() : true, ...(access && { access }) };
    run(() =>
      add(rule, scope, false).catch((refusal: unknown) => {
        if (!hasCode(refusal, 'confirmation-required')) throw refusal;
        setUnconfirmed({ rule, scope });
      }),
    );
  }

  const children = (
    <>
      <div className="cs-form-row">
        <Select
          label={t('permissionsPanel.action')}
          options={['allow', 'ask', 'deny']}
          textOf={(one) => t(`permissionsPanel.${one}`)}
          value={action}
          onChange={setAction}
        />
        <Select
          label={t('permissionsPanel.subject')}
          options={Object.keys(subjects) as SubjectName[]}
          textOf={(one) => t(`permissionsPanel.subject.${one}`)}
          value={subject}
          onChange={setSubject}
        />
        <input
          className="cs-field cs-mono"
          dir="ltr"
          aria-label={t('permissionsPanel.pattern')}
          aria-describedby={hintId}
          placeholder={example}
          required
          disabled={!example}
          spellCheck={false}
          autoCapitalize="off"
          value={example ? pattern : ''}
          onChange={({ target }) => setPattern(target.value)}
        />
        <Select
          label={t('permissionsPanel.scope')}
          options={['session', 'workspace', 'always']}
          textOf={(one) => t(`permissionsPanel.${one}`)}
          value={scope}
          onChange={setScope}
        />
        <button type="submit" className="cs-button" disabled={offline}>
          {t('permissionsPanel.add')}
        </button>
      </div>
      <small id={hintId}>{t(`permissionsPanel.hint.${key}`)}</small>
      <ErrorNote message={error} />
      {unconfirmed && (
        <Confirmation
          title={t('permissionsPanel.confirmTitle')}
          label={t('permissionsPanel.confirm')}
          onConfirm={() => add(unconfirmed.rule, unconfirmed.scope, true)}
          onClose={() => setUnconfirmed(undefined)}
        >
          <p>
            <RichText
              fill={(holes) => t('permissionsPanel.confirmText', holes)}
              values={{ rule: <RuleText rule={unconfirmed.rule} scope={unconfirmed.scope} /> }}
            />
          </p>
        </Confirmation>
      )}
    </>
  );
  const onSubmit = composeHandlers(props.onSubmit, submit);
  return { 'aria-label': t('permissionsPanel.addRule'), ...props, children, onSubmit };
});
