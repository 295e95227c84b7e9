import { scriptedModel } from '@countersign/agent';
import type { LanguageModel } from 'ai';

export const heading = '# Notes\n\n';

/** A script, so that the example needs no key. Any model of the AI SDK can take its place. */
export const model: LanguageModel = scriptedModel(function* ({ message }) {
  const input = { path: 'notes.md', old_string: heading, new_string: `${heading}- ${message}\n` };
  const [edit] = yield { text: 'I will add that to your notes.', calls: [{ tool: 'edit_file', input }] };
  return edit?.failed ? 'Your notes are as they were.' : 'It is in your notes.';
});
