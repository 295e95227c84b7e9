import type { Scene, ScriptedResult, ScriptRun } from '@countersign/agent';
import { act, block, call, code, linesOf, quotedIn, setback } from './moves.ts';

export const succeeded = ({ text, failed }: ScriptedResult): boolean =>
  !failed && /\[Exit code 0\]|exited with code 0/.test(text);

export const run = (text: string, command: string): ScriptRun<ScriptedResult> =>
  act(text, `Run ${command}`, 'run_command', { command });

/** The file that marks a kind of project, and the command that tests it. */
const testCommands = [
  ['package.json', 'npm test'],
  ['Cargo.toml', 'cargo test'],
  ['go.mod', 'go test ./...'],
  ['pyproject.toml', 'python3 -m pytest'],
  ['Makefile', 'make test'],
] as const;

export function* runTests(): ScriptRun {
  return yield* runTestsOf(linesOf(yield* call('', 'list_directory')));
}

export function* runTestsOf(files: string[]): ScriptRun {
  const command = testCommands.find(([file]) => files.includes(file))?.[1];
  if (!command) return 'I see no tests that I know how to run here. Give me the command in backticks.';
  const result = yield* run('I will run the tests.', command);
  if (result.failed) return setback(result);
  return succeeded(result)
    ? 'The tests pass.'
    : 'The tests do not pass. The card of the command has their output.';
}

export function* runCommand({ message }: Scene): ScriptRun {
  const command = quotedIn(message)[0] ?? message.replace(/^.*?\b(run|execute)\b:?/is, '').trim();
  const result = yield* run('', command || 'ls');
  return result.failed
    ? setback(result)
    : `It ended like this:\n\n${block(result.text.trimEnd().split('\n').slice(-20).join('\n'))}`;
}

const shellWord = (word: string): string =>
  /^\w[\w./-]*$/.test(word) ? word : `'./${word.replaceAll("'", "'\\''")}'`;

export function* rename({ message }: Scene): ScriptRun {
  const [, from = 'formatCents', to = 'formatPrice'] =
    /\b(\w{1,80})["'`]? (?:to|with|as) ["'`]?(\w{1,80})/.exec(
      message.replace(/^.*?\b(rename|replace)\b/is, ''),
    ) ?? [];
  const found = yield* call(`First, where is ${code(from)} used?`, 'search_codebase', {
    pattern: from,
    literal: true,
  });
  const paths = [...new Set(linesOf(found).flatMap((line) => /^(.+?):\d+:/.exec(line)?.[1] ?? []))];
  if (paths.length === 0)
    return `No file mentions ${code(from)}. Name a word that is there: "Rename old to new".`;
  if (found.text.includes('[Truncated'))
    return `${code(from)} is in more places than one search shows, and I would miss some. Try a rarer word.`;
  const inPlace = process.platform === 'darwin' ? "-i ''" : '-i';
  const result = yield* run(
    'One `sed` does it. You need not take my word for that: **Preview changes** runs it on a throw-away copy and shows you the diff.',
    `sed ${inPlace} 's/${from}/${to}/g' ${paths.map(shellWord).join(' ')}`,
  );
  if (!succeeded(result)) return setback(result);
  return result.text.includes('previewed')
    ? 'You applied the changes that you previewed, so the command did not run a second time.'
    : `The command ran on ${paths.map(code).join(', ')}.`;
}
