import type { ApprovalTerms, Call } from '@countersign/protocol';

export type WaitingCallFields = Partial<Omit<Call, 'approval'>> & { approval?: Partial<ApprovalTerms> };

let made = 0;

/** A whole waiting call from the few fields that a story cares about. Each stands after the one before. */
export function waitingCall({ approval, ...fields }: WaitingCallFields = {}): Call {
  const position = ++made;
  const { id = `call-${position}`, tool = 'example_tool' } = fields;
  return {
    id,
    tool,
    position,
    sessionId: 'main',
    input: {},
    status: 'waiting',
    createdAt: Date.now(),
    digest: `digest-${id}`,
    summary: `Use ${tool}`,
    effects: [{ kind: 'custom', name: tool }],
    risk: 'medium',
    ...fields,
    approval: {
      id: `approval-${id}`,
      because: { step: 8, text: 'No rule allows this yet.', phrase: { key: 'example.because', values: {} } },
      choices: [{ decision: 'allow' }, { decision: 'deny' }, { decision: 'deny', stop: true }],
      accepts: { reason: true, hunks: false, input: false, trial: false },
      askedAt: Date.now(),
      ...approval,
    },
  };
}
