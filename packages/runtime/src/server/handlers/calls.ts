import type { callRequests } from '@countersign/protocol';
import { CountersignError } from '../../countersign-error.ts';
import { requireOwner } from '../principal.ts';
import type { Handlers } from './handler.ts';

export const callHandlers: Handlers<keyof typeof callRequests> = {
  'calls.submit': ({ tool, input, ...options }, { session, by }) =>
    session.call(tool, input, { ...options, requestedBy: by }),
  async 'calls.check'({ tool, input }, { session, principal, by }) {
    const check = await session.check(tool, input, { requestedBy: by });
    if (check.verdict === 'allow' || principal.roles.includes('approver')) return check;
    // A plan tells of the files behind it: whether an edit would match, or what a glob would find.
    return { verdict: check.verdict, because: check.because, similar: [], effects: [], error: check.error };
  },
  async 'calls.get'({ callId }, { session }) {
    const call = await session.getCall(callId);
    if (!call) throw new CountersignError('not-found', `The session has no call ${callId}.`);
    return call;
  },
  'calls.cancel': ({ callId }, { session, by }) => session.cancel(callId, { by }),
  'approvals.list': (_, { session }) => session.pending(),
  'approvals.answer'({ approvalId, answer }, { session, core, principal, by }) {
    const scope = answer.remember?.scope;
    if (scope === 'workspace' || scope === 'always') requireOwner(principal, core, 'Remembering this answer');
    return session.answer(approvalId, answer, { by });
  },
  'approvals.trial': ({ approvalId }, { session, by }) => session.trial(approvalId, { by }),
  'tools.list': (_, { session }) => session.tools(),
};
