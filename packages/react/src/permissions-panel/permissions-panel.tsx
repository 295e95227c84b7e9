'use client';
import { forwardRef, type ReactNode } from 'react';
import { classNames, type Part, type PartProps } from '../primitives/parts.ts';
import { AddRule } from './add-rule.tsx';
import { type PermissionsOptions, Root, usePermissions } from './root.tsx';
import { Rules } from './rules.tsx';
import { TokenCost, Tools } from './tools.tsx';
import { TryCall, Verdict } from './try-call.tsx';

export type PermissionsPanelProps = PartProps<'div', PermissionsOptions>;

function Sections(): ReactNode {
  const { tools, errors, onCheck, t } = usePermissions();
  return (
    <>
      <section>
        <header>
          <h2>{t('permissionsPanel.rules')}</h2>
          <p>{t('permissionsPanel.rulesHint')}</p>
        </header>
        <Rules className="cs-permissions-stack" />
        <AddRule className="cs-permissions-stack" />
      </section>
      {tools && onCheck && (
        <section>
          <header>
            <h2>{t('permissionsPanel.try')}</h2>
            <p>{t('permissionsPanel.tryHint')}</p>
          </header>
          <TryCall className="cs-permissions-stack" />
          <Verdict className="cs-surface cs-try-verdict" />
        </section>
      )}
      {(tools || errors.tools) && (
        <section>
          <header>
            <h2>{t('permissionsPanel.tools')}</h2>
            <TokenCost />
          </header>
          <Tools className="cs-surface cs-tool-list" />
        </section>
      )}
    </>
  );
}

const Styled: Part<'div', PermissionsOptions> = /* @__PURE__ */ forwardRef(
  function PermissionsPanel(props, ref) {
    return (
      <Root {...props} className={classNames('cs cs-permissions', props.className)} ref={ref}>
        <Sections />
      </Root>
    );
  },
);

const parts = { Root, Rules, AddRule, TryCall, Verdict, TokenCost, Tools };

/**
 * The session's rules, a way to try a call against them, and the switches of its tools.
 *
 * @example
 * <PermissionsPanel />
 * <PermissionsPanel rules={rules} onAddRule={add} onRemoveRule={remove} />   // no server
 */
export const PermissionsPanel: typeof Styled & typeof parts = /* @__PURE__ */ Object.assign(Styled, parts);
