import type { callRequests } from '@countersign/protocol';
import { CountersignError } from '../../countersign-error.ts';
import { requireOwner } from '../principal.ts';
import type { Handlers } from './handler.ts';

export const callHandlers: Handlers<keyof typeof callRequests> = {
  'calls.submit': ({ tool, input, ...options }, { session, by }) =>
    session.call(tool, input, { ...options, requestedBy: by }),
  'calls.check': ({ tool, input }, { session, by }) => session.check(tool, input, { requestedBy: by }),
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
