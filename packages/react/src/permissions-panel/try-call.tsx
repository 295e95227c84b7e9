'use client';
import type { ToolInfo } from '@countersign/protocol';
import { type FormEvent, useEffect, useState } from 'react';
import { messageOf } from '../client/request-error.ts';
import { ErrorNote } from '../primitives/note.tsx';
import { composeHandlers, type Part, part } from '../primitives/parts.ts';
import { RichText } from '../primitives/rich-text.tsx';
import { Select } from '../primitives/select.tsx';
import { useLatest } from '../primitives/use-latest.ts';
import { VisibleText, visibleString } from '../primitives/visible-text.tsx';
import { useSessionState } from '../provider/hooks.ts';
import { RuleList, RuleText } from '../rules/rule-text.tsx';
import { usePhrase } from '../strings/strings.tsx';
import { usePermissions } from './root.tsx';
import { VerdictChip } from './verdict-chip.tsx';

/** The tool whose calls people most often wonder about. */
const firstTool = 'run_command';

/** The text fields of a tool's input. Undefined when it needs something else, which only JSON can say. */
function textFields({ inputSchema }: ToolInfo): string[] | undefined {
  const { properties = {}, required = [] } = inputSchema as {
    properties?: Record<string, { type?: unknown }>;
    required?: string[];
  };
  const names = Object.keys(properties).filter((name) => properties[name]?.type === 'string');
  return required.every((name) => names.includes(name)) ? names : undefined;
}

/** A form for a call that is judged and never run. It is judged again whenever the rules or the mode change. */
export const TryCall: Part<'form'> = /* @__PURE__ */ part('form', 'try-call', function useTryCall(props) {
  const { tools = [], rules, onCheck, setCheck, offline, t } = usePermissions();
  const [name, setName] = useState(firstTool);
  const [values, setValues] = useState<Record<string, string>>({});
  const [json, setJson] = useState<string>();
  const [tried, setTried] = useState<{ tool: string; input: unknown }>();
  const [error, setError] = useState<string>();
  const tool = tools.find((one) => one.name === name) ?? tools[0];

  const ask = useLatest(onCheck);
  const grounds = JSON.stringify([useSessionState('mode'), tool?.enabled, rules?.map(({ id }) => id)]);
  // biome-ignore lint/correctness/useExhaustiveDependencies: a change of the grounds is a reason to ask again
  useEffect(() => {
    if (!tried) return setCheck(undefined);
    let current = true;
    Promise.resolve()
      .then(() => ask.current?.(tried.tool, tried.input))
      .then(
        (check) => current && setCheck(check),
        (refusal: unknown) => {
          if (!current) return;
          setCheck(undefined);
          setError(messageOf(refusal));
        },
      );
    return () => {
      current = false;
    };
  }, [tried, grounds, ask, setCheck]);
  if (!onCheck || !tool) return null;

  const fields = textFields(tool);
  const typed = Object.fromEntries(
    Object.entries(values).filter(([field, text]) => text && fields?.includes(field)),
  );
  const text = json ?? (fields ? undefined : '{}');
  /** A verdict must never stand beside a call other than the one that it judged. */
  function edit(change: () => void): void {
    change();
    setTried(undefined);
    setError(undefined);
  }
  const submit = (event: FormEvent): void => {
    event.preventDefault();
    try {
      setError(undefined);
      setTried({ tool: tool.name, input: text === undefined ? typed : JSON.parse(text) });
    } catch (fault) {
      setError(t('permissionsPanel.badJson', { message: messageOf(fault) }));
    }
  };

  const code = { className: 'cs-field cs-mono', dir: 'ltr', spellCheck: false, autoCapitalize: 'off' };
  const children = (
    <>
      <div className="cs-form-row">
        <Select
          label={t('permissionsPanel.tool')}
          options={tools.map((one) => one.name)}
          textOf={visibleString}
          value={tool.name}
          onChange={(next) => {
            edit(() => setName(next));
            setJson(undefined);
          }}
        />
        {text === undefined &&
          fields?.map((field) => (
            <input
              key={field}
              {...code}
              aria-label={visibleString(field)}
              placeholder={visibleString(field)}
              value={typed[field] ?? ''}
              onChange={({ target }) => edit(() => setValues({ ...values, [field]: target.value }))}
            />
          ))}
        {text !== undefined && (
          <textarea
            {...code}
            rows={4}
            aria-label={t('permissionsPanel.json')}
            value={text}
            onChange={({ target }) => edit(() => setJson(target.value))}
          />
        )}
        <button type="submit" className="cs-button" disabled={offline}>
          {t('permissionsPanel.check')}
        </button>
      </div>
      {fields && (
        <label className="cs-try-json">
          <input
            type="checkbox"
            checked={json !== undefined}
            onChange={({ target }) =>
              edit(() => setJson(target.checked ? JSON.stringify(typed, null, 2) : undefined))
            }
          />
          {t('permissionsPanel.json')}
        </label>
      )}
      <ErrorNote message={error} />
    </>
  );
  const onSubmit = composeHandlers(props.onSubmit, submit);
  return { 'aria-label': t('permissionsPanel.try'), ...props, children, onSubmit };
});

/** The verdict on the call that was tried. It is always there, so that each one is announced. */
export const Verdict: Part<'div'> = /* @__PURE__ */ part('div', 'verdict', function useVerdict(props) {
  const { check, t } = usePermissions();
  const say = usePhrase();
  if (!check) return { role: 'status', ...props };
  const { verdict, because, similar, error } = check;
  const { rule, source } = because;
  const children = (
    <>
      <p>
        <VerdictChip verdict={verdict}>{t(`permissionsPanel.would.${verdict}`)}</VerdictChip>{' '}
        <bdi>
          <VisibleText text={say(because.phrase, because.text)} />
        </bdi>
      </p>
      {rule && (
        <small>
          <RichText
            fill={(holes) => t('permissionsPanel.decidingRule', holes)}
            values={{ rule: <RuleText rule={rule} /> }}
          />
          {source && ` · ${t(`permissionsPanel.${source}`)}`}
        </small>
      )}
      {verdict === 'ask' && similar.length > 0 && (
        <small>
          <RichText
            fill={(holes) => t('permissionsPanel.similar', holes)}
            values={{ rules: <RuleList rules={similar} /> }}
          />
        </small>
      )}
      {error && error.message !== because.text && (
        <small>
          <VisibleText text={t('permissionsPanel.wouldFail', { message: error.message })} multiline />
        </small>
      )}
    </>
  );
  return { role: 'status', 'data-verdict': verdict, children, ...props };
});
