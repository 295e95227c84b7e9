import type { Call } from '@countersign/protocol';
import { copyJson } from '../json.ts';
import { type CallDescription, type Signers, signersSchema } from '../options.ts';
import { parse } from '../parse.ts';
import { type Sentence, say } from '../phrase.ts';
import { judge } from '../policy/judge.ts';
import type { Judgement, Policy, Subject } from '../policy/policy.ts';
import type { SessionCore } from '../sessions/session-core.ts';
import { isOn } from '../sessions/switches.ts';
import type { HeldCall } from './held-call.ts';
import { policyOf } from './policy-of.ts';

export interface Ruling extends Judgement {
  /** The session's, when this was judged. */
  policyVersion: number;
  /** The people whom the host wants to agree. */
  signers?: Required<Signers>;
}

const refusal = (judgement: Ruling, sentence: Sentence): Ruling => ({
  ...judgement,
  verdict: 'deny',
  wouldHaveBeen: undefined,
  because: { step: 1, ...sentence },
});

/** The verdict of the rules and the switches alone. */
export function judgeCall(core: SessionCore, call: Call, subject: Subject): Ruling {
  const judgement = { ...judge(subject, policyOf(core, call.subagent)), policyVersion: core.policyVersion };
  if (core.state('panic')) {
    return refusal(judgement, say('because.panic', 'The panic stop is on, until a person resumes.'));
  }
  if (!isOn(core, call.tool)) {
    return refusal(judgement, say('because.disabled', '{tool} is switched off.', { tool: call.tool }));
  }
  const written = core.runtime.misspelt.meantFor(call.tool);
  if (written) {
    const template =
      'The configuration guards {written}, which is no tool. {tool} is off until that is corrected.';
    return refusal(judgement, say('because.misspelt', template, { written, tool: call.tool }));
  }
  return judgement;
}

/** Only the host's own rules and mode can spare a call its signers: anything else the requester could grant. */
function withSigners(
  core: SessionCore,
  call: Call,
  subject: Subject,
  judgement: Ruling,
  wanted: Signers,
): Ruling {
  const signers = { count: wanted.count ?? 1, notRequester: wanted.notRequester ?? false };
  if (signers.count <= 1 && !signers.notRequester) return judgement;
  if (judgement.verdict === 'ask') return { ...judgement, signers };
  const { hostRuleSet, settings } = core.runtime;
  const mode = settings.mode === 'full-access' ? settings.mode : 'default';
  const hostAlone: Policy = { ...policyOf(core, call.subagent), ruleSets: [hostRuleSet], mode };
  const strict = judge(subject, hostAlone);
  return strict.verdict === 'allow'
    ? judgement
    : { ...strict, signers, policyVersion: judgement.policyVersion };
}

async function withHooks(core: SessionCore, call: Call, plan: Subject, first: Ruling): Promise<Ruling> {
  const { authorize, signers } = core.runtime.hooks;
  try {
    const { id: sessionId, owner, workspace } = core;
    const { tool, requestedBy, input } = call;
    const { effects } = plan;
    const describe = (): CallDescription =>
      copyJson({ sessionId, owner, workspace, requestedBy, tool, input, effects });
    const said = authorize ? await authorize(describe()) : true;
    if (said !== true) {
      const reason = typeof said === 'string' ? said : 'it is not authorized.';
      return refusal(first, say('because.host', 'The host refused it: {reason}', { reason }));
    }
    const wanted = typeof signers === 'function' ? await signers(describe()) : signers;
    // Rules may have changed while the hooks took their time.
    const judgement = judgeCall(core, call, plan);
    return wanted && judgement.verdict !== 'deny'
      ? withSigners(
          core,
          call,
          plan,
          judgement,
          parse(signersSchema, wanted, 'invalid-options', 'The signers'),
        )
      : judgement;
  } catch (error) {
    // The error is the host's own and may hold anything, so it goes to the log and not to the agent.
    core.runtime.inBackground("The host's hook", () => Promise.reject(error));
    return refusal(first, say('because.hostFailed', "The host's check of the call failed."));
  }
}

/** The whole verdict on a plan, the host's hooks included. A hook that fails means no. */
export function decide(held: HeldCall, plan: Subject): Ruling | Promise<Ruling> {
  const { core } = held;
  const { authorize, signers } = core.runtime.hooks;
  const first = judgeCall(core, held.record.call, plan);
  if (first.verdict === 'deny' || (!authorize && !signers)) return first;
  return held.guard(withHooks(core, held.record.call, plan, first));
}

export const requestersOf = (core: SessionCore, call: Call): string[] => [
  core.owner,
  call.requestedBy?.id ?? core.owner,
];

export const isRequester = (core: SessionCore, call: Call, id: string): boolean =>
  requestersOf(core, call).includes(id);

/** The host may want more people for an edited input, or by now, than it did for the question that was answered. */
export function hasItsSigners({ core, record: { call, ledger } }: HeldCall, { signers }: Ruling): boolean {
  if (!signers) return true;
  const counted = ledger.answer?.signedBy.filter(
    (id) => !(signers.notRequester && isRequester(core, call, id)),
  );
  return (counted?.length ?? 0) >= signers.count;
}

/** Whether a yes still stands under the rules, the mode and the switches as they are now. */
export function stillHolds(
  { core, record: { call, ledger } }: HeldCall,
  plan: Subject,
  ruling: Ruling,
): boolean {
  if (core.policyVersion === ruling.policyVersion) return true;
  const { verdict, readOnly } = judgeCall(core, call, plan);
  return ledger.answer ? verdict !== 'deny' : verdict === 'allow' && readOnly === ruling.readOnly;
}
