import type { ScriptedResult, ScriptRun } from '@countersign/agent';

/** One call, after some words. A script sees no more of it than a model would: its text. */
export function* call(text: string, tool: string, input: unknown = {}): ScriptRun<ScriptedResult> {
  const [result] = yield { text, calls: [{ tool, input }] };
  return result ?? { text: '', failed: true };
}

/** A call that changes something. If plan mode denies it, the step is proposed as a plan first. */
export function* act(text: string, step: string, tool: string, input: unknown): ScriptRun<ScriptedResult> {
  const result = yield* call(text, tool, input);
  if (!result.failed || !result.text.includes('Plan mode')) return result;
  const plan = (status: string): unknown => ({ plan: [{ step: step.slice(0, 1000), status }] });
  const approval = yield* call(
    'In plan mode I may only look, so here is my plan.',
    'update_plan',
    plan('pending'),
  );
  if (approval.failed) return approval;
  const retried = yield* call('', tool, input);
  if (!retried.failed) yield* call('', 'update_plan', plan('completed'));
  return retried;
}

export const wasDenied = ({ text, failed }: ScriptedResult): boolean =>
  failed && text.includes('The person denied');

export const wasAmended = ({ text }: ScriptedResult): boolean => /^The person (allowed|changed)/.test(text);

export const reasonOf = ({ text }: ScriptedResult): string | undefined =>
  /Their reason: ([\s\S]*)\n.*$/.exec(text)?.[1];

/** The start of a text, as a Markdown block that the text cannot end. */
export function block(text: string, lines = 25): string {
  const shown = text
    .trimEnd()
    .split('\n', lines)
    .join('\n')
    .replace(/^(.{200}).+/gm, '$1…')
    .slice(0, 4000);
  return shown.toWellFormed().replace(/^/gm, '    ');
}

export const code = (text: string): string => `\`${text.replaceAll('`', "'")}\``;

/** What to say when a call did not go through. */
export function setback(result: ScriptedResult): string {
  if (!wasDenied(result)) return `That did not go through:\n\n${block(result.text)}`;
  const reason = reasonOf(result);
  return reason
    ? `Understood, so I did not do it. Your reason was:\n\n${reason.replace(/^/gm, '> ')}`
    : 'You denied that, so I did not do it. Tell me what you would like instead.';
}

/** The lines of a result, without the remarks in brackets that tools add. */
export const linesOf = ({ text, failed }: ScriptedResult): string[] =>
  failed
    ? []
    : text.split('\n').filter((line) => line !== '' && !/^(\[.*\]|No matches\.|.* is empty\.)$/.test(line));

/** The first word that looks like a file's name. */
export const fileIn = (text: string): string | undefined =>
  text
    .split(/[\s"'`“”‘’(),;:!?]+/)
    .map((word) => word.replace(/\.$/, ''))
    .find(
      (word) =>
        word.length < 300 &&
        /^[\p{L}\p{N}_./~-]*\.[a-z]\w{0,9}$/iu.test(word) &&
        !/^(e\.g|i\.e)$/i.test(word),
    );

/** What stands in backticks or double quotes. */
export const quotedIn = (text: string): string[] =>
  Array.from(text.matchAll(/["`“]([^"`“”]+)["`”]/g), ([, inner = '']) => inner);
