import { setTimeout } from 'node:timers/promises';
import {
  type ApprovalTerms,
  approvalOf,
  type Call,
  type DiffFile,
  type Preview,
  type Verdict,
} from '@countersign/protocol';
import { messageOf } from '../countersign-error.ts';
import { copyJson } from '../json.ts';
import { say } from '../phrase.ts';
import { offerChoices } from '../policy/choices.ts';
import type { SessionCore } from '../sessions/session-core.ts';
import { saveContents } from '../store/contents.ts';
import type { FileChange } from '../workspace/file-change.ts';
import { type Ruling, requestersOf } from './decide.ts';
import { diffFileOf } from './diff-file.ts';
import { planFields } from './ending.ts';
import type { HeldCall } from './held-call.ts';
import { type CallPlan, previewOf } from './plan.ts';
import { policyOf } from './policy-of.ts';
import { reconsiderCall } from './reconsider.ts';

/** A change cannot be allowed before its rows are drawn, so its question loses little by waiting for them. */
const firstPageWaitMs = 100;

const approvalIdOf = (callId: string, question: number): string => `${callId}#${question}`;

export const callIdOf = (approvalId: string): string => approvalId.slice(0, approvalId.lastIndexOf('#'));

/** The changed files with their hunks and counts. */
export async function outlinedFiles(core: SessionCore, changes: FileChange[]): Promise<DiffFile[]> {
  const outlines = await core.diffs.outline(changes);
  return changes.map((change, index) => ({ ...diffFileOf(core.workspace, change), ...outlines[index] }));
}

/** The files of a question. Where a page follows the session, the first rows are made ready to go with it. */
async function askedFiles(core: SessionCore, changes: FileChange[]): Promise<DiffFile[]> {
  const outlined = outlinedFiles(core, changes);
  const first = changes[0] as FileChange;
  const followed = core.live.listeners.size > 0;
  const preparing = followed && core.diffs.prepare(first, diffFileOf(core.workspace, first).path);
  if (!preparing) return outlined;
  // While the worker colours, which leaves little for the question's own commit to write.
  const saved = core.store.commit((tx) => saveContents(tx, core.id, changes));
  const [files] = await Promise.all([outlined, saved]);
  await Promise.race([preparing, setTimeout(firstPageWaitMs)]);
  return files;
}

const strictestFirst: Verdict[] = ['deny', 'ask', 'allow'];

/** Marks each part of a command with its verdict, so that the card can show which parts need the yes. */
function withVerdicts(preview: Preview, plan: CallPlan, ruling: Ruling): Preview {
  if (preview.kind !== 'command') return preview;
  const byPart = Map.groupBy(ruling.verdicts, (_, index) => {
    const effect = plan.effects[index];
    return effect && 'part' in effect ? effect.part : undefined;
  });
  const parts = preview.parts.map((part, index) => ({
    ...part,
    verdict: strictestFirst.find((verdict) => byPart.get(index)?.includes(verdict)),
  }));
  return { ...preview, parts };
}

function termsOf(held: HeldCall, plan: CallPlan, ruling: Ruling, id: string): ApprovalTerms {
  const { core } = held;
  const { call, ledger } = held.record;
  const { signers } = ruling;
  const offered = offerChoices(plan, policyOf(core, call.subagent), {
    subagent: call.subagent !== undefined,
  }).map((choice) =>
    plan.own.confirm && choice.decision === 'allow' ? { ...choice, confirm: true } : choice,
  );
  // With several signers, all must agree to the same thing.
  const amendable = !plan.failure && (signers?.count ?? 1) === 1;
  const accepts = {
    reason: true,
    hunks: amendable && plan.changes.length > 0 && !plan.own.preview && !plan.own.external,
    input: amendable,
    trial: amendable && (plan.tool.trial?.available(plan.own) ?? false),
    ...(amendable && plan.own.accepts),
  };
  const askedAt = Date.now();
  const { expireAfterMs } = core.runtime.settings;
  const changed = { step: 8, ...say('because.changed', 'It changed after it was answered.') };
  return {
    id,
    because: ruling.verdict === 'ask' ? ruling.because : changed,
    choices: signers ? offered.filter((choice) => choice.decision === 'deny' || !choice.remember) : offered,
    accepts,
    askedAt,
    expiresAt: expireAfterMs && askedAt + expireAfterMs,
    askedAgain: ledger.answer && true,
    willFail: plan.failure && messageOf(plan.failure.error),
    quorum: signers && {
      needed: signers.count,
      agreed: [],
      notRequester: signers.notRequester,
      requesters: signers.notRequester ? requestersOf(core, call) : undefined,
    },
  };
}

/** Opens a question. From here on the call lives in the store alone. */
export async function ask(held: HeldCall, plan: CallPlan, ruling: Ruling): Promise<void> {
  const { core } = held;
  const { call, ledger } = held.record;
  const showsDiff = plan.changes.length > 0 && !plan.own.preview;
  const preview: Preview = showsDiff
    ? { kind: 'diff', files: await held.guard(askedFiles(core, plan.changes)) }
    : withVerdicts(previewOf(plan, call.input), plan, ruling);
  const questions = (ledger.questions ?? 0) + 1;
  const approval = termsOf(held, plan, ruling, approvalIdOf(call.id, questions));
  const waiting: Partial<Call> = {
    ...planFields(plan, ruling),
    preview,
    status: 'waiting',
    approval,
    decision: undefined,
  };
  held.change(waiting, {
    questions,
    answer: undefined,
    trial: undefined,
    amendments: { input: ledger.amendments?.input },
    startedAt: undefined,
    changes: undefined,
  });
  await held.save((tx) => saveContents(tx, core.id, plan.changes));
  // A rule that came while the question was being drawn up found no waiting call to settle.
  if (core.policyVersion !== ruling.policyVersion) reconsiderCall(core, call.id);

  const asked = approvalOf(held.record.call);
  const { onApproval } = core.runtime.hooks;
  if (asked && onApproval) {
    const { owner, workspace } = core;
    core.runtime.inBackground('The onApproval hook', async () =>
      onApproval(copyJson(asked), { owner, workspace }),
    );
  }
}
