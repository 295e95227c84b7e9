import type { Call } from '@countersign/protocol';
import type { CallDescription, Signers } from '../options.ts';
import { type Sentence, say } from '../phrase.ts';
import { judge } from '../policy/judge.ts';
import type { Judgement, Policy, Subject } from '../policy/policy.ts';
import type { SessionCore } from '../sessions/session-core.ts';
import { isOn } from '../sessions/switches.ts';
import { policyOf } from './policy-of.ts';

export interface Ruling extends Judgement {
  /** The people whom the host wants to agree. */
  signers?: Required<Signers>;
}

const refusal = (judgement: Judgement, sentence: Sentence): Ruling => ({
  ...judgement,
  verdict: 'deny',
  wouldHaveBeen: undefined,
  because: { step: 1, ...sentence },
});

/** The verdict of the rules and the switches alone. */
export function judgeCall(core: SessionCore, call: Call, subject: Subject): Judgement {
  const judgement = judge(subject, policyOf(core, call.subagent));
  if (core.state('panic')) {
    return refusal(judgement, say('because.panic', 'The panic stop is on, until a person resumes.'));
  }
  if (!isOn(core, call.tool)) {
    return refusal(judgement, say('because.disabled', '{tool} is switched off.', { tool: call.tool }));
  }
  return judgement;
}

/** Only the host's own rules and mode can spare a call its signers: anything else the requester could grant. */
function withSigners(
  core: SessionCore,
  call: Call,
  subject: Subject,
  judgement: Judgement,
  wanted: Signers,
): Ruling {
  const signers = { count: wanted.count ?? 1, notRequester: wanted.notRequester ?? false };
  if (signers.count <= 1 && !signers.notRequester) return judgement;
  if (judgement.verdict === 'ask') return { ...judgement, signers };
  const { hostRuleSet, settings } = core.runtime;
  const mode = settings.mode === 'full-access' ? settings.mode : 'default';
  const hostAlone: Policy = { ...policyOf(core, call.subagent), ruleSets: [hostRuleSet], mode };
  const strict = judge(subject, hostAlone);
  return strict.verdict === 'allow' ? judgement : { ...strict, signers };
}

/** The whole verdict on a plan, the host's hooks included. A hook that fails means no. */
export async function decide(core: SessionCore, call: Call, plan: Subject): Promise<Ruling> {
  const { authorize, signers } = core.runtime.hooks;
  const first = judgeCall(core, call, plan);
  if (first.verdict === 'deny' || (!authorize && !signers)) return first;
  try {
    const { id: sessionId, owner, workspace } = core;
    const { tool, requestedBy } = call;
    const { input, effects } = structuredClone({ input: call.input, effects: plan.effects });
    const description: CallDescription = { sessionId, owner, workspace, requestedBy, tool, input, effects };
    const said = authorize ? await authorize(description) : true;
    if (said !== true) {
      const reason = typeof said === 'string' ? said : 'it is not authorized.';
      return refusal(first, say('because.host', 'The host refused it: {reason}', { reason }));
    }
    const wanted = typeof signers === 'function' ? await signers(description) : signers;
    // Rules may have changed while the hooks took their time.
    const judgement = judgeCall(core, call, plan);
    return wanted && judgement.verdict !== 'deny'
      ? withSigners(core, call, plan, judgement, wanted)
      : judgement;
  } catch (error) {
    // The error is the host's own and may hold anything, so it goes to the log and not to the agent.
    core.runtime.inBackground("The host's hook", () => Promise.reject(error));
    return refusal(first, say('because.hostFailed', "The host's check of the call failed."));
  }
}
