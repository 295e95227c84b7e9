'use client';
import type { ListedRule, Rule } from '@countersign/protocol';
import { type ReactNode, useId, useRef, useState } from 'react';
import { Batched } from '../primitives/batched.tsx';
import { Icon, trashIcon } from '../primitives/icons.tsx';
import { ErrorNote } from '../primitives/note.tsx';
import { type Part, part } from '../primitives/parts.ts';
import { useAction } from '../primitives/use-action.ts';
import { VisibleText } from '../primitives/visible-text.tsx';
import { useConnection } from '../provider/hooks.ts';
import { RuleText } from '../rules/rule-text.tsx';
import { usePermissions } from './root.tsx';
import { VerdictChip } from './verdict-chip.tsx';

const sources = ['session', 'workspace', 'always', 'host'] as const;
const strictness = { deny: 0, ask: 1, allow: 2 };
/** Fewer rules than this are quicker to read than to filter. */
const manyRules = 12;

const fingerprint = (rule: Rule): string => JSON.stringify(rule, Object.keys(rule).sort());

function RuleRow({ listed, onRemove }: { listed: ListedRule; onRemove?(): void }): ReactNode {
  const { check, offline, t } = usePermissions();
  const { principal } = useConnection();
  const { rule, source, by } = listed;
  const { because } = check ?? {};
  const deciding =
    because?.source === source && because.rule && fingerprint(because.rule) === fingerprint(rule);
  const id = useId();
  return (
    <li data-deciding={deciding || undefined}>
      <span id={id} className="cs-rule">
        <VerdictChip verdict={rule.action}>{t(`permissionsPanel.${rule.action}`)}</VerdictChip>{' '}
        <span>
          <RuleText rule={rule} scope={source} />
        </span>
      </span>
      {deciding && <b>{t('permissionsPanel.deciding')}</b>}
      {by && principal && by !== principal.id && (
        <small>
          <VisibleText text={t('permissionsPanel.addedBy', { name: by })} />
        </small>
      )}
      {onRemove && (
        <button
          type="button"
          className="cs-button"
          data-variant="ghost"
          data-size="small"
          data-icon=""
          aria-label={t('permissionsPanel.remove')}
          aria-describedby={id}
          disabled={offline}
          // The next rule moves up under the pointer, and it may be one that denies.
          onClick={({ detail }) => detail < 2 && onRemove()}
        >
          <Icon path={trashIcon} />
        </button>
      )}
    </li>
  );
}

/** Every rule that holds, by where it comes from. */
export const Rules: Part<'div'> = /* @__PURE__ */ part('div', 'rules', function useRules(props) {
  const { rules, loading, errors, onRemoveRule, t } = usePermissions();
  const { run, error } = useAction();
  const [typed, setTyped] = useState('');
  const list = useRef<HTMLDivElement>(null);
  const wanted = typed.trim().toLowerCase();
  const matching = (rules ?? [])
    .filter(({ rule }) => Object.values(rule).flat().join(' ').toLowerCase().includes(wanted))
    .sort((a, b) => strictness[a.rule.action] - strictness[b.rule.action]);

  function remove(listed: ListedRule): void {
    // The button is about to go, and would drop the focus to the page.
    list.current?.focus({ preventScroll: true });
    run(() => onRemoveRule?.(listed));
  }

  const groups = sources.map((source) => {
    const group = matching.filter((listed) => listed.source === source);
    const removable = onRemoveRule && source !== 'host';
    return (
      group.length > 0 && (
        <div key={source}>
          <h3>{t(`permissionsPanel.${source}`)}</h3>
          <Batched items={group}>
            {(shown) => (
              <ul>
                {shown.map((listed) => (
                  <RuleRow
                    key={listed.id}
                    listed={listed}
                    onRemove={removable ? () => remove(listed) : undefined}
                  />
                ))}
              </ul>
            )}
          </Batched>
        </div>
      )
    );
  });
  const nothing = loading ? 'loading' : wanted ? 'noMatches' : 'noRules';
  const children = (
    <>
      {(typed || matching.length >= manyRules) && (
        <input
          type="search"
          className="cs-field"
          aria-label={t('permissionsPanel.filter')}
          placeholder={t('permissionsPanel.filter')}
          value={typed}
          onChange={({ target }) => setTyped(target.value)}
        />
      )}
      {(rules || loading) && (
        <div ref={list} className="cs-surface cs-rule-list" tabIndex={-1}>
          {matching.length > 0 ? groups : <p className="cs-muted">{t(`permissionsPanel.${nothing}`)}</p>}
        </div>
      )}
      <ErrorNote message={error ?? errors.rules} />
    </>
  );
  return { children, ...props };
});
