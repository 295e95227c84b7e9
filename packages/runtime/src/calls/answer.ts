import {
  type Actor,
  type Answer,
  type ApprovalTerms,
  answerSchema,
  type Call,
  type Choice,
  type Decision,
  type Rule,
} from '@countersign/protocol';
import type { z } from 'zod';
import { CountersignError } from '../countersign-error.ts';
import { copyJson } from '../json.ts';
import { parse } from '../parse.ts';
import { acceptAnswer } from '../policy/choices.ts';
import { changeRules, checkRules } from '../sessions/rules.ts';
import type { SessionCore } from '../sessions/session-core.ts';
import { saveState } from '../sessions/state.ts';
import type { CallRecord } from '../store/calls.ts';
import { callIdOf } from './ask.ts';
import { cancelCalls } from './cancel.ts';
import { isRequester } from './decide.ts';
import { auditFields, endCall, failure } from './ending.ts';
import { acceptInput } from './input.ts';
import { openQuestion } from './open-question.ts';
import { policyOf, runKey } from './policy-of.ts';
import { subjectOf } from './reconsider.ts';
import { type Alongside, revise, save } from './save.ts';

type Given = z.output<typeof answerSchema>;

const invalid = (message: string): CountersignError => new CountersignError('invalid-answer', message);

/** Refuses an amendment while the question is still open, so that the person can correct it. */
function checkAmendments(
  core: SessionCore,
  { call, ledger }: CallRecord,
  terms: ApprovalTerms,
  answer: Given,
): void {
  const given = (['hunks', 'input', 'trial'] as const).filter((key) => answer[key] !== undefined);
  const accepts = { ...terms.accepts, hunks: terms.accepts.hunks || answer.trial !== undefined };
  const refused = given.find((key) => answer.decision === 'deny' || !accepts[key]);
  if (refused) throw invalid(`This answer cannot carry \`${refused}\`.`);
  if (answer.input !== undefined) {
    if (given.length > 1 || answer.remember) throw invalid('An edited input is allowed once and whole.');
    const tool = core.runtime.tools.find(call.tool, ledger.version);
    if (tool) parse(tool.input, copyJson(answer.input), 'invalid-input', 'The edited input');
  }
  if (answer.trial !== undefined) {
    if (answer.trial !== terms.trial?.id)
      throw new CountersignError('stale-digest', 'That is not the latest trial run.');
    if (terms.trial.incomplete) throw invalid(`The trial run cannot be applied: ${terms.trial.incomplete}`);
  }
  if (answer.hunks) {
    const shown = call.preview?.kind === 'diff' ? call.preview.files : [];
    const files = answer.trial === undefined ? shown : (terms.trial?.files ?? []);
    const count = files.reduce((sum, file) => sum + (file.hunks?.length || 1), 0);
    if (answer.hunks.some((hunk) => hunk >= count))
      throw invalid(`The diff has ${count} hunks, counted from 0.`);
  }
}

function checkSigner(core: SessionCore, call: Call, { quorum }: ApprovalTerms, by: Actor): void {
  if (quorum?.notRequester && isRequester(core, call, by.id)) {
    throw new CountersignError('forbidden', 'Somebody other than the requester must allow this call.');
  }
  if (quorum?.agreed.some((signer) => signer.id === by.id)) {
    throw new CountersignError(
      'already-answered',
      'You have already allowed this call. Another person must too.',
    );
  }
}

/** Stores what the choice remembers, in the same commit as the answer. */
function remembering(
  core: SessionCore,
  call: Call,
  { remember, rules = [] }: Choice,
  by: Actor,
): Alongside | undefined {
  if (!remember) return undefined;
  const { scope, match } = remember;
  if (match === 'everything') return (tx) => saveState(tx, core, 'mode', 'full-access', by);
  if (scope !== 'run') {
    checkRules(core, rules, scope);
    return (tx) => changeRules(tx, core, scope, { add: rules }, by);
  }
  const key = call.subagent && runKey(call.subagent);
  return key ? (tx) => saveState(tx, core, key, [...(core.state<Rule[]>(key) ?? []), ...rules]) : undefined;
}

async function deny(
  core: SessionCore,
  record: CallRecord,
  decision: Decision,
  stop: boolean,
  alongside?: Alongside,
): Promise<void> {
  const why = decision.reason ? `Their reason: ${decision.reason}` : 'They gave no reason.';
  const next = stop
    ? 'They ended the turn: stop and wait for them.'
    : 'Do not repeat it; you may try another way.';
  const error = new CountersignError(
    'denied',
    `The person denied this call, and nothing was run. ${why}\n${next}`,
  );
  await endCall(core, record, { ...failure(error), decision, stop: stop || undefined, alongside });
  if (!stop) return;
  const { turnId } = record.call;
  const inTurn = (call: Call): boolean => call.turnId === turnId && call.status !== 'running';
  await cancelCalls(core, inTurn, 'The person denied another call and ended the turn.', decision.by);
}

export async function answerApproval(
  core: SessionCore,
  approvalId: string,
  given: Answer,
  by: Actor,
): Promise<void> {
  const answer = parse(answerSchema, given, 'invalid-answer', 'The answer');
  if (answer.input !== undefined)
    answer.input = acceptInput(answer.input, core.runtime.settings.limits).input;
  await revise(core, callIdOf(String(approvalId)), async (found) => {
    const { record, terms } = openQuestion(found, approvalId);
    const { call, ledger } = record;
    if (answer.digest !== call.digest) {
      throw new CountersignError(
        'stale-digest',
        'The digest is stale: it is not that of the plan that the question shows.',
      );
    }
    checkAmendments(core, record, terms, answer);
    const choice = acceptAnswer(
      answer,
      terms.choices,
      subjectOf(core, call, ledger.version),
      policyOf(core, call.subagent),
    );
    const remember = remembering(core, call, choice, by);
    const { decision: verdict, digest, hunks, input, trial } = answer;
    const decision: Decision = {
      verdict,
      by,
      reason: answer.reason?.trim() || undefined,
      remember: choice.remember,
      hunks,
      edited: input !== undefined || undefined,
      trial: trial !== undefined || undefined,
      at: Date.now(),
    };
    if (verdict === 'deny') return deny(core, record, decision, answer.stop ?? false, remember);

    checkSigner(core, call, terms, by);
    const quorum = terms.quorum && { ...terms.quorum, agreed: [...terms.quorum.agreed, by] };
    const signedBy = (quorum?.agreed ?? [by]).map(({ id }) => id);
    const next: CallRecord =
      quorum && quorum.agreed.length < quorum.needed
        ? { ...record, call: { ...call, approval: { ...terms, quorum } } }
        : {
            ...record,
            call: { ...call, status: 'planning', approval: undefined, decision },
            ledger: { ...ledger, answer: { digest, hunks, input, trial, signedBy } },
          };
    await save(core, next, async (tx) => {
      await core.audit(tx, { kind: 'decision', ...auditFields({ ...call, decision }) });
      await remember?.(tx);
    });
  });
}
