import type { StoredEvent } from '../store/transaction.ts';
import type { DiffService } from './diff-service.ts';

/** The JSON of an event for a socket. A question about files takes its first rows along, if they are at hand. */
export function withFirstPage(diffs: DiffService, { event, json }: StoredEvent): string {
  const preview = event.type === 'call' && event.call.approval && event.call.preview;
  const file = preview && preview.kind === 'diff' && preview.files[0];
  const firstPage = file && diffs.firstPage(file);
  if (!firstPage) return json;
  // A copy, since the event itself is shared with every other follower.
  const sent = JSON.parse(json);
  sent.call.preview.files[0].firstPage = firstPage;
  return JSON.stringify(sent);
}
