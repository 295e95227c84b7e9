import type { Strings } from '../strings/strings.tsx';

export const planViewStrings = {
  'planView.title': 'Plan',
  'planView.progress': '{done} of {count} done',
  'planView.pending': 'To do',
  'planView.in_progress': 'In progress',
  'planView.completed': 'Done',
} satisfies Strings;
