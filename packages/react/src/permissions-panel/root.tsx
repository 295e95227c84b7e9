'use client';
import type { Check, ListedRule, Rule, Scope, ToolInfo } from '@countersign/protocol';
import { forwardRef, useState } from 'react';
import { createPartContext, type Part, type PartProps } from '../primitives/parts.ts';
import { useApprover } from '../provider/use-approver.ts';
import { useQuery } from '../provider/use-query.ts';
import { type Translate, useStrings } from '../strings/strings.tsx';
import { permissionsPanelStrings } from './strings.ts';

export type ToolSwitches = Partial<Pick<ToolInfo, 'enabled' | 'guideEnabled'>>;

/** Each of these stands in for the provider's. With neither, the control that needs it is not shown. */
export interface PermissionsOptions {
  rules?: readonly ListedRule[];
  tools?: readonly ToolInfo[];
  /** Reject with the code `confirmation-required` to be called again, once the person has confirmed. */
  onAddRule?(rule: Rule, scope: Scope, confirmed: boolean): unknown;
  onRemoveRule?(rule: ListedRule): unknown;
  onCheck?(tool: string, input: unknown): Promise<Check> | Check;
  onSwitchTool?(tool: string, switches: ToolSwitches): unknown;
}

export interface Permissions extends PermissionsOptions {
  loading: boolean;
  offline: boolean;
  /** Why a list could not be read. */
  errors: { rules?: string; tools?: string };
  /** The verdict on the call that was last tried. */
  check: Check | undefined;
  setCheck(check: Check | undefined): void;
  t: Translate<typeof permissionsPanelStrings>;
}

const context = /* @__PURE__ */ createPartContext<Permissions>('PermissionsPanel.Root');

/** The state of the nearest `PermissionsPanel.Root`, for parts of a host's own. */
export function usePermissions(): Permissions {
  return context.use();
}

export const Root: Part<'div', PermissionsOptions> = /* @__PURE__ */ forwardRef(function Root(
  props: PartProps<'div', PermissionsOptions>,
  ref,
) {
  const { rules, tools, onAddRule, onRemoveRule, onCheck, onSwitchTool, ...element } = props;
  const { request, offline } = useApprover();
  const [check, setCheck] = useState<Check>();
  const listed = useQuery('rules.list', {}, { enabled: !rules, refreshOn: ({ type }) => type === 'rules' });
  const known = useQuery(
    'tools.list',
    {},
    { enabled: !tools, refreshOn: (event) => event.type === 'state' && /^(tool|guide)Off:/.test(event.key) },
  );

  const server: PermissionsOptions | undefined = request && {
    onAddRule: (rule, scope, confirmed) => request('rules.add', { rules: [rule], scope, confirmed }),
    onRemoveRule: ({ id }) => request('rules.remove', { id }),
    onCheck: (tool, input) => request('calls.check', { tool, input }),
    onSwitchTool: (tool, switches) => request('tools.switch', { tool, ...switches }).then(known.refresh),
  };
  const value: Permissions = {
    rules: rules ?? listed.data,
    tools: tools ?? known.data,
    onAddRule: onAddRule ?? server?.onAddRule,
    onRemoveRule: onRemoveRule ?? server?.onRemoveRule,
    onCheck: onCheck ?? server?.onCheck,
    onSwitchTool: onSwitchTool ?? server?.onSwitchTool,
    loading: listed.loading,
    errors: { rules: listed.error?.message, tools: known.error?.message },
    ...{ offline, check, setCheck, t: useStrings(permissionsPanelStrings) },
  };
  return (
    <context.Provider value={value}>
      <div data-cs-part="root" {...element} ref={ref} />
    </context.Provider>
  );
});
