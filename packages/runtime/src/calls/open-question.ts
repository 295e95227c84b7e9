import type { ApprovalTerms } from '@countersign/protocol';
import { CountersignError } from '../countersign-error.ts';
import type { CallRecord } from '../store/calls.ts';
import { hasExpired } from './expire.ts';

/** The question with this id, or an error that says what became of it. */
export function openQuestion(
  record: CallRecord | undefined,
  approvalId: string,
): { record: CallRecord; terms: ApprovalTerms } {
  if (!record) throw new CountersignError('not-found', `The session has no approval ${approvalId}.`);
  const { approval: terms, decision, status } = record.call;
  if (status === 'expired' || hasExpired(record))
    throw new CountersignError('expired', 'The question has expired.');
  if (terms?.id === approvalId) return { record, terms };
  if (terms)
    throw new CountersignError(
      'stale-digest',
      'The call has changed, and a new question has replaced this one.',
    );
  const person = decision?.by;
  const how = person
    ? `answered by ${person.name ?? person.id}`
    : status === 'cancelled'
      ? 'cancelled'
      : 'answered by a rule';
  throw new CountersignError('already-answered', `The question was already ${how}.`);
}
