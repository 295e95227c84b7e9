import type { Scene, ScriptRun } from '@countersign/agent';
import { runTests } from './commands.ts';
import { act, code, linesOf, setback } from './moves.ts';

export function* delegate({ message }: Scene): ScriptRun {
  const background = /background/i.test(message);
  const input = /\btests?\b/i.test(message)
    ? { agent: 'general', task: 'Run the tests, and report whether they pass.' }
    : {
        agent: /review/i.test(message) ? 'review' : 'explorer',
        task: 'Survey the project, and report what it defines.',
      };
  const result = yield* act('I will hand this to a subagent.', input.task, 'delegate_subagent', {
    ...input,
    background,
  });
  if (result.failed) return setback(result);
  return background ? 'It is at work. I will pass on its report.' : `The subagent reports:\n\n${result.text}`;
}

export const passOnReport = ({ message }: Scene): string =>
  `The subagent reports:${message.slice(message.indexOf('\n'))}`;

function* survey(): ScriptRun {
  const [listing, found] = yield {
    calls: [
      { tool: 'list_directory', input: { depth: 2 } },
      {
        tool: 'search_codebase',
        input: { pattern: '^(export |pub )?(async )?(function|class|def|fn|func) \\w+', limit: 12 },
      },
    ],
  };
  const files = listing ? linesOf(listing).filter((path) => !path.endsWith('/')) : [];
  const rows = (found ? linesOf(found) : []).flatMap((line) => {
    const [, place, name] = /^([^|]+?:\d+):.*?\b(?:function|class|def|fn|func) (\w+)/.exec(line) ?? [];
    return place && name ? `| ${code(name)} | ${code(place)} |` : [];
  });
  const table =
    rows.length > 0
      ? ['| Defines | Where |', '| --- | --- |', ...rows].join('\n')
      : 'I found no functions or classes.';
  return `Files in the first two levels: ${files.length}.\n\n${table}`;
}

/** The subagent's side. */
export const takeTask = ({ message }: Scene): ScriptRun =>
  /\btests?\b/i.test(message) ? runTests() : survey();
