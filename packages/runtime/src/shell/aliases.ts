import { type Argument, literal } from './argument.ts';
import { listOf } from './behaviour.ts';

/** Ways to start the same program. A deny or ask rule on any of them holds for all. */
const equals = [
  ['python', 'python3', 'py', 'pythonw'],
  ['pip', 'pip3'],
  ['pytest', 'py.test'],
  ['node', 'nodejs'],
  ['npx', 'npm exec'],
  ['pnpx', 'pnpm dlx'],
  ['bunx', 'bun x'],
  ['uvx', 'uv tool run'],
  ['yarn', 'yarnpkg'],
  ['bundle', 'bundler'],
  ['gradle', 'gradlew'],
  ['mvn', 'mvnw'],
  ['docker-compose', 'docker compose'],
  ['apt', 'apt-get'],
  ['dnf', 'yum'],
  ['mysql', 'mariadb'],
  ['nc', 'ncat', 'netcat'],
  ['awk', 'gawk', 'mawk', 'nawk'],
  ['egrep', 'grep -E'],
  ['fgrep', 'grep -F'],
  ['rgrep', 'grep -r'],
  ['gunzip', 'gzip -d'],
  ['fd', 'fdfind'],
  ['bat', 'batcat'],
  ['vi', 'vim'],
  ['pwsh', 'powershell'],
].map((names) => names.map(listOf));

const equalsByProgram = Map.groupBy(
  equals.flatMap((group) => group.map((words) => ({ words, group }))),
  ({ words }) => words[0],
);

/** On BSD systems, GNU's programs have a `g` before their names. */
export const gnuPrefix =
  /^g(?=(cat|head|tail|sort|ls|cp|mv|ln|rm|rmdir|tee|tar|chmod|chown|touch|xargs|env|sed|grep|find|make|dd|shred)$)/;

/** Programs that are installed in several versions side by side. */
const versioned =
  /^(python|pypy|pip|ruby|gem|perl|php|lua|node|gcc|g\+\+|clang|clang\+\+)(-?\d+)(\.[\d.]{1,8})?$/;

/** A rule on `python` holds for `python2`, but one on `python3` does not. */
function widerNames(name: string): string[] {
  const [, program, major] = versioned.exec(name) ?? [];
  return program ? [program + major, program] : [name.replace(gnuPrefix, '')];
}

/** The same command under the other names of its program. Only deny and ask rules may be tried on these. */
export function aliasesOf(command: readonly Argument[]): Argument[][] {
  const [program, ...args] = command;
  if (!program?.known) return [];
  const [own = '', ...wider] = widerNames(program.text);
  const renamed = [own, ...wider]
    .filter((name) => name !== program.text)
    .map((name) => [literal(name), ...args]);
  const equal = (equalsByProgram.get(own) ?? [])
    .filter(({ words }) => words.slice(1).every((word, at) => args[at]?.text === word))
    .flatMap(({ words, group }) =>
      group
        .filter((other) => other !== words)
        .map((other) => [...other.map(literal), ...args.slice(words.length - 1)]),
    );
  return [...renamed, ...equal];
}
