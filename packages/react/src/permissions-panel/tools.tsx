'use client';
import type { ToolInfo } from '@countersign/protocol';
import type { ReactNode } from 'react';
import { ErrorNote } from '../primitives/note.tsx';
import { type Part, part } from '../primitives/parts.ts';
import { useAction } from '../primitives/use-action.ts';
import { VisibleText, visibleString } from '../primitives/visible-text.tsx';
import { useLocale } from '../strings/strings.tsx';
import { type ToolSwitches, usePermissions } from './root.tsx';

function ToolRow({ tool }: { tool: ToolInfo }): ReactNode {
  const { onSwitchTool, offline, t } = usePermissions();
  const { run, error } = useAction();
  const locale = useLocale() ?? 'en';
  const { name, description, enabled, guide, locked, tokens } = tool;

  function cell(key: keyof ToolSwitches, label: string, cost: number, usable: boolean): ReactNode {
    const on = enabled && tool[key];
    return (
      <label>
        <small>{t('permissionsPanel.tokens', { tokens: cost.toLocaleString(locale) })}</small>
        <input
          type="checkbox"
          role="switch"
          className="cs-switch"
          aria-label={label}
          aria-checked={on}
          checked={on}
          disabled={!usable || !onSwitchTool || offline}
          onChange={() => run(() => onSwitchTool?.(name, { [key]: !on }))}
        />
      </label>
    );
  }

  return (
    <tr data-state={enabled ? 'on' : 'off'}>
      <th scope="row">
        <code dir="ltr">
          <VisibleText text={name} />
        </code>
        <small dir="auto">
          <VisibleText text={locked ? t('permissionsPanel.locked') : description} multiline />
        </small>
        <ErrorNote message={error} />
      </th>
      <td>
        {guide &&
          cell(
            'guideEnabled',
            t('permissionsPanel.guideOf', { tool: visibleString(name) }),
            tokens.guide,
            enabled,
          )}
      </td>
      <td>{cell('enabled', visibleString(name), tokens.definition, !locked)}</td>
    </tr>
  );
}

/** What the tools and guides that are on add to each prompt. */
export const TokenCost: Part<'p'> = /* @__PURE__ */ part('p', 'token-cost', function useTokenCost(props) {
  const { tools, t } = usePermissions();
  const locale = useLocale() ?? 'en';
  if (!tools) return null;
  const on = tools.filter(({ enabled }) => enabled);
  const total = on.reduce(
    (sum, { tokens, guideEnabled }) => sum + tokens.definition + (guideEnabled ? tokens.guide : 0),
    0,
  );
  const children = t('permissionsPanel.toolsHint', {
    count: on.length,
    tokens: total.toLocaleString(locale),
  });
  return { children, ...props };
});

/** A switch for each tool and for its guide, with the tokens that each costs. */
export const Tools: Part<'div'> = /* @__PURE__ */ part('div', 'tools', function useTools(props) {
  const { tools, errors, t } = usePermissions();
  if (!tools) return errors.tools ? { children: <ErrorNote message={errors.tools} /> } : null;
  const children = (
    <table aria-label={t('permissionsPanel.tools')}>
      <thead>
        <tr>
          <th scope="col">{t('permissionsPanel.name')}</th>
          <th scope="col">{t('permissionsPanel.guide')}</th>
          <th scope="col">{t('permissionsPanel.tool')}</th>
        </tr>
      </thead>
      <tbody>
        {tools.map((tool) => (
          <ToolRow key={tool.name} tool={tool} />
        ))}
      </tbody>
    </table>
  );
  return { children, ...props };
});
