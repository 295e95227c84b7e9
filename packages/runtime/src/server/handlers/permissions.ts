import type { permissionRequests, SideEffect } from '@countersign/protocol';
import picomatch from 'picomatch';
import { formatAudit } from '../../audit/export.ts';
import { CountersignError } from '../../countersign-error.ts';
import { needsConfirmation } from '../../policy/choices.ts';
import { setPanic } from '../../sessions/panic.ts';
import { checkRules, findRule } from '../../sessions/rules.ts';
import { requireOwner } from '../principal.ts';
import type { Handlers } from './handler.ts';

const unconfirmed = (what: string): CountersignError =>
  new CountersignError('confirmation-required', `${what} needs a second confirmation.`);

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
  'audit.list': (filter, { session }) => session.audit(filter),
  async 'audit.export'({ format, limit = 1000, ...filter }, { session }) {
    const { rows, next } = await session.audit({ ...filter, limit });
    return { text: formatAudit(rows, format, filter.before === undefined), next };
  },
};
