import type { Answer, Approval, Choice, DiffFile, Remember, Rule } from '@countersign/protocol';
import { countHunks } from '../diff-preview/index.ts';
import type { Flow, FlowChoice } from './flow.ts';

/** What a person has changed on a card before answering. */
export interface Draft {
  /** Undefined while all are chosen. */
  hunks?: number[];
  /** Undefined until it is edited. */
  input?: unknown;
  /** The edited input is not fit to send. */
  invalid?: boolean;
  reason?: string;
}

/** A choice of the flow that the runtime accepts for this question. */
export interface Offer extends FlowChoice {
  remember?: Remember;
  confirm?: boolean;
  /** The rules that it adds. */
  rules?: Rule[];
  /** It applies the changes of this trial run, and does not run the command. */
  trial?: string;
  /** For the holes of its label. */
  values?: { count: number; total: number };
  /** The draft rules it out. */
  blocked?: boolean;
}

/** The files of a trial run whose changes can stand in for the command. */
export function appliableFiles({ trial }: Approval): DiffFile[] | undefined {
  return trial && !trial.incomplete && trial.files.length > 0 ? trial.files : undefined;
}

function accepted(choice: FlowChoice, { choices }: Approval): Choice | undefined {
  const { decision, stop = false, remember } = choice;
  const [first, ...others] = choices.filter(
    (offered) =>
      offered.decision === decision &&
      offered.remember?.scope === remember?.scope &&
      (!remember || offered.remember?.match === (remember.match ?? 'similar')),
  );
  // Where the turn cannot be stopped, a plain no is better than no way of saying no.
  return others.find((offered) => !!offered.stop === stop) ?? first;
}

/** The flow's choices that the runtime accepts, worded for what they would do with this draft. */
export function offersOf(flow: Flow, approval: Approval, draft: Draft): Offer[] {
  const { preview, trial, accepts, risk } = approval;
  const tried = appliableFiles(approval);
  const edited = draft.input !== undefined;
  const total = countHunks(tried ?? (preview?.kind === 'diff' ? preview.files : []));
  const values = draft.hunks && { count: draft.hunks.length, total };

  return flow.choices.flatMap((choice): Offer[] => {
    const offered = accepted(choice, approval);
    if (!offered || (choice.reason && !accepts.reason)) return [];
    const { stop, remember, rules } = offered;
    const confirm =
      offered.confirm || choice.confirm === true || (choice.confirm === 'high-risk' && risk === 'high');
    const offer: Offer = { ...choice, stop, remember, rules, confirm, values };
    if (choice.decision === 'deny') return [offer];
    // A rule would allow the whole call, which is not what a changed draft says yes to.
    if (remember) return [{ ...offer, blocked: edited || !!values || draft.invalid }];
    const blocked = draft.invalid || values?.count === 0;
    // Only a host's preview edits the draft's input, and its own label is written with that in mind.
    const ours = choice.label.startsWith('approvalCard.');
    if (edited) return [{ ...offer, blocked, label: ours ? 'approvalCard.allowEdited' : choice.label }];
    if (!tried) return [{ ...offer, blocked, label: values ? 'approvalCard.allowHunks' : choice.label }];
    const label = values ? 'approvalCard.applyHunks' : 'approvalCard.apply';
    return [
      { ...offer, label: 'approvalCard.runInstead', primary: false, blocked: !!values },
      { ...offer, id: `${offer.id}-trial`, label, blocked, key: undefined, trial: trial?.id },
    ];
  });
}

/** Only what applies is sent, because the runtime refuses the rest. */
export function answerOf(offer: Offer, { digest }: Approval, draft: Draft, more?: Partial<Answer>): Answer {
  const { decision, stop, remember, trial } = offer;
  const { input, hunks } = draft;
  const yes = input === undefined ? { hunks, trial } : { input };
  const no = { stop, reason: draft.reason?.trim() || undefined };
  const fields = { digest, decision, remember, ...(decision === 'allow' ? yes : no), ...more };
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined)) as Answer;
}
