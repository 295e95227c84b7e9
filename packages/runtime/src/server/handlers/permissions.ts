import type { AuditFilter, AuditPage, permissionRequests, SideEffect } from '@countersign/protocol';
import picomatch from 'picomatch';
import { formatAudit } from '../../audit/export.ts';
import { CountersignError } from '../../countersign-error.ts';
import { needsConfirmation } from '../../policy/choices.ts';
import { setPanic } from '../../sessions/panic.ts';
import { checkRules, findRule } from '../../sessions/rules.ts';
import { listAudit } from '../../store/audit.ts';
import { requireOwner } from '../principal.ts';
import type { HandlerContext, Handlers } from './handler.ts';

const unconfirmed = (what: string): CountersignError =>
  new CountersignError('confirmation-required', `${what} needs a second confirmation.`);

/** The rows of all the owner's sessions in this workspace, or for a principal who has only some, of this one. */
function auditPage(
  filter: AuditFilter,
  { core, principal: { sessions } }: HandlerContext,
): Promise<AuditPage> {
  const { id, owner, workspace } = core;
  const hasAll = sessions === undefined || sessions === '*';
  return listAudit(core.store, { ...filter, owner, workspace, sessionId: hasAll ? filter.sessionId : id });
}

export const permissionHandlers: Handlers<keyof typeof permissionRequests> = {
  'rules.list': (_, { session }) => session.rules(),
  'rules.add'({ rules, scope, confirmed }, { session, core, principal, by }) {
    if (scope !== 'session') requireOwner(principal, core, 'Saving a rule');
    checkRules(core, rules, scope);
    const sideEffectsOf = (pattern: string): SideEffect[] =>
      core.runtime.tools
        .list()
        .flatMap((tool) => (picomatch.isMatch(tool.name, pattern, { bash: true }) ? tool.sideEffect : []));
    if (!confirmed && rules.some((rule) => needsConfirmation(rule, scope, sideEffectsOf))) {
      throw unconfirmed('A rule this broad that outlasts the session');
    }
    return session.grant(rules, scope, { by });
  },
  'rules.remove'({ id }, { session, core, principal, by }) {
    if (findRule(core, id).source !== 'session') requireOwner(principal, core, 'Removing a saved rule');
    return session.revoke(id, { by });
  },
  'mode.set'({ mode, confirmed }, { session, by }) {
    if (mode === 'full-access' && !confirmed) throw unconfirmed('Full access');
    return session.setMode(mode, { by });
  },
  'tools.switch'({ tool, ...switches }, { session, core, principal, by }) {
    requireOwner(principal, core, 'Switching a tool');
    return session.switchTool(tool, switches, { by });
  },
  async 'panic.set'({ stopped }, { session, core, principal, by }) {
    requireOwner(principal, core, 'The panic stop');
    if (stopped) return session.panic({ by });
    if (core.scopes.runtime.state.has('panic')) {
      if (principal.sessions !== '*')
        throw new CountersignError('forbidden', 'The host has stopped everyone, and only it can resume.');
      await setPanic(core.runtime, undefined, false, by);
    }
    if (core.state('panic')) await session.resume({ by });
  },
  'audit.list': (filter, context) => auditPage(filter, context),
  async 'audit.export'({ format, limit = 1000, ...filter }, context) {
    const { rows, next } = await auditPage({ ...filter, limit }, context);
    return { text: formatAudit(rows, format, filter.before === undefined), next };
  },
};
