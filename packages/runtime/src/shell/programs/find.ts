import { type Argument, foundFor, textsOf } from '../argument.ts';
import {
  type Behaviour,
  byName,
  type Descent,
  type FileUse,
  foundUnder,
  listOf,
  orHere,
  type Program,
  uses,
} from '../behaviour.ts';

const findTests = byName({
  [`( ) ! , -a -and -o -or -not -print -print0 -ls -prune -quit -empty -true -false -depth -daystart -xdev -mount
    -readable -writable -executable -nouser -nogroup -noleaf -follow --help --version`]: 'alone',
  [`-name -iname -path -ipath -wholename -iwholename -regex -iregex -regextype -lname -ilname -type -xtype -size -perm
    -user -group -uid -gid -links -inum -mtime -atime -ctime -mmin -amin -cmin -newermt -newerct -newerat -fstype
    -maxdepth -mindepth -printf`]: 'value',
  '-newer -anewer -cnewer -samefile': 'read',
  '-fprint -fprint0 -fprintf -fls': 'write',
  '-exec -execdir -ok -okdir': 'command',
} as const);

export const find: Program = (args) => {
  const pathsAt = args.findIndex(({ text }) => !/^-([HLPEXdsx]+|O\d|-)$/.test(text));
  const rest = args.slice(pathsAt === -1 ? args.length : pathsAt);
  const testsAt = rest.findIndex(({ start }) => /^(-.|[(!]$)/.test(start));
  const paths = orHere(testsAt === -1 ? rest : rest.slice(0, testsAt));
  const tests = testsAt === -1 ? [] : rest.slice(testsAt);
  const files: FileUse[] = [];
  const starts: Argument[][] = [];
  const behaviour: Behaviour = { readOnly: true, files, starts };
  let maxDepth: number | undefined;
  // BSD's `-d` before the paths goes depth first, and then nothing is pruned.
  const pruned = pathsAt > 0 ? {} : prunedBy(tests, paths);
  const found = foundUnder(paths, { ...pruned, onlyFiles: namesIn(tests) });
  // A word that is not known may be `-exec`.
  if (paths.some(({ known, start }) => !known && start === '')) behaviour.unknown = 'program';

  for (let at = 0, test = tests[0]; test; test = tests[++at]) {
    const kind = findTests.get(test.text);
    if (!test.known) behaviour.unknown = 'program';
    else if (test.text === '-files0-from') behaviour.unknown ??= 'file';
    if (kind === undefined || kind === 'write' || kind === 'command') behaviour.readOnly = false;
    if (kind === 'command') {
      const ends = ({ text }: Argument, index: number): boolean =>
        index > at && (text === ';' || (text === '+' && tests[index - 1]?.text === '{}'));
      const end = tests.some(ends) ? tests.findIndex(ends) : tests.length;
      starts.push(tests.slice(at + 1, end).flatMap((arg) => foundFor(arg, '{}', found)));
      if (test.text.endsWith('dir')) behaviour.unknown ??= 'file';
      at = end;
    } else if (kind !== undefined && kind !== 'alone') {
      const value = tests[++at];
      if (value?.splits) behaviour.unknown = 'program';
      if (value && kind !== 'value') files.push({ file: value, access: kind });
      if (test.text === '-maxdepth' && value?.known) maxDepth = Number(value.text);
    }
  }
  const followsLinks = args.some(({ text }) => /^-([A-Za-z]?L[A-Za-z]?|follow)$/.test(text));
  files.push(...uses(paths, 'read', { ...pruned, namesOnly: true, maxDepth, followsLinks }));
  if (tests.some(({ text }) => text === '-delete'))
    files.push(...uses(paths, 'write', { maxDepth, onlyFiles: namesIn(tests) }));
  const printsMore = tests.some(({ text }) => /^(-ls|-printf|--help|--version)$/.test(text));
  return { ...behaviour, lists: printsMore ? undefined : found, stem: behaviour.readOnly ? 1 : undefined };
};

/** The `-name` that every file must have before anything is done with it, where the tests are a plain chain. */
function namesIn(tests: Argument[]): string[] {
  const words = textsOf(tests);
  if (listOf('-o -or , (').some((operator) => words.includes(operator))) return [];
  for (let at = 0; at < tests.length; at++) {
    const [word = '', name] = [words[at], tests[at + 1]];
    const kind = findTests.get(word);
    if (word === '-name' && name?.known && !/^(!|-not)$/.test(words[at - 1] ?? '')) return [name.text];
    if (/^-(print|ls)/.test(word) || (kind !== 'alone' && kind !== 'value')) break;
    if (kind === 'value') at++;
  }
  return [];
}

/** The folders that a leading `-name a -prune -o`, or `( -path ./a -o -name b ) -prune -o`, keeps it out of. */
function prunedBy(tests: Argument[], paths: Argument[]): Descent {
  const words = textsOf(tests);
  const end = words.indexOf('-prune');
  const isObeyed = end !== -1 && !words.some((word) => /^-(d|depth|delete|mindepth)$/.test(word));
  const shape = words
    .slice(0, end)
    .map((word, at) => (findTests.get(words[at - 1] ?? '') === 'value' ? '=' : word));
  const isPlain =
    /^(-maxdepth = )?(-type = )?(-(name|path) =|\( -(name|path) =( -o -(name|path) =)* \))$/.test(
      shape.join(' '),
    );
  const valuesOf = (test: string): string[] => words.slice(0, end).filter((_, at) => words[at - 1] === test);
  if (!isObeyed || !isPlain || valuesOf('-type').some((type) => type !== 'd')) return {};
  const start = `${paths[0]?.text.replace(/\/$/, '')}/`;
  const below = paths.length === 1 ? valuesOf('-path').filter((path) => path.startsWith(start)) : [];
  return {
    skipFolders: [
      ...valuesOf('-name'),
      ...valuesOf('-path').flatMap((path) => /^\*\/([^/]+)$/.exec(path)?.[1] ?? []),
    ],
    skipPaths: below.map((path) => path.slice(start.length)),
  };
}
