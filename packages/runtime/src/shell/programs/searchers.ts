import { type Argument, foundFor, literal, supplied } from '../argument.ts';
import {
  type Behaviour,
  byName,
  type Descent,
  type FileUse,
  type Found,
  listOf,
  type Program,
  uses,
} from '../behaviour.ts';
import { type Flags, flagReader, usingFiles } from '../flags.ts';

export const grepFlags = `-abcEFGhHiIlLnoPqrRsUvwxyzZ# -ABCem= -f< --extended-regexp --fixed-strings --basic-regexp
  --perl-regexp --regexp= --file< --ignore-case --word-regexp --line-regexp --invert-match --count --max-count=
  --byte-offset --line-number --with-filename --no-filename --only-matching --quiet --silent --no-messages --text
  --files-with-matches --files-without-match --null --null-data --after-context= --before-context= --color?
  --colour? --recursive --help --version`;

const readGrep =
  flagReader(`${grepFlags} -ST -dD= --context? --directories= --devices= --dereference-recursive
  --include= --exclude= --exclude-dir= --exclude-from< --binary-files= --line-buffered --label= --initial-tab
  --group-separator= --no-group-separator`);

/** The operands of a search that are not its pattern. */
export function searched(flags: Flags): Argument[] {
  return flags.operands.slice(flags.has('-e -f --regexp --file --files') ? 0 : 1);
}

const texts = (args: Argument[]): string[] => args.map(({ text }) => text);
const orHere = (paths: Argument[]): Argument[] => (paths.length > 0 ? paths : [literal('.')]);

function foundUnder(paths: Argument[], descent: Descent): Found | undefined {
  return paths.every(({ known, text }) => known && !/^(-|\/dev\/)/.test(text))
    ? { paths, descent }
    : undefined;
}

const grep: Program = (args, name) => {
  const flags = readGrep(args);
  const paths = searched(flags);
  const followsLinks = flags.has('-R -S --dereference-recursive');
  if (!followsLinks && name !== 'rgrep' && !flags.has('-r --recursive -d --directories')) {
    return usingFiles(flags, uses(paths, 'read'));
  }
  const [only, skipped] = [flags.values('--include'), flags.values('--exclude')];
  // Given both, the order of the flags decides, and a file that matches neither may be read.
  const isPlain = only.every(({ known }) => known) && !flags.has('--exclude --exclude-from');
  const descent = {
    followsLinks,
    onlyFiles: isPlain ? texts(only) : [],
    skipFiles: only.length > 0 ? [] : texts(skipped),
    skipFolders: texts(flags.values('--exclude-dir')),
  };
  const listsPaths = flags.has('-l -L --files-with-matches') && !flags.has('--label --help --version');
  return {
    ...usingFiles(flags, uses(orHere(paths), 'read', descent)),
    // Given no path, it prints names with no `./` before them, and one may look like a flag.
    lists: listsPaths && paths.length > 0 ? foundUnder(paths, descent) : undefined,
  };
};

const choosingFiles = `-.uL -gtTd= --hidden --no-hidden --unrestricted --follow --glob= --iglob= --glob-case-insensitive
  --type= --type-not= --type-add= --max-depth= --maxdepth= --no-ignore --no-ignore-vcs --no-ignore-dot
  --no-ignore-parent --no-ignore-global --no-require-git --ignore-file<`;
const chooses = flagReader(choosingFiles);
const readRipgrep =
  flagReader(`${choosingFiles} -0abcFhHiIlnNopPqsSUvVwx -ABCeEjmMr= -f< --regexp= --file< --files
  --after-context= --before-context= --context= --fixed-strings --ignore-case --smart-case --case-sensitive --count
  --count-matches --word-regexp --line-regexp --invert-match --line-number --no-line-number --with-filename
  --no-filename --only-matching --files-with-matches --files-without-match --max-count= --max-columns= --quiet
  --max-columns-preview --max-filesize= --multiline --multiline-dotall --pcre2 --engine= --replace= --text --binary
  --color= --colors= --column --heading --no-heading --pretty --vimgrep --json --stats --trim --null --passthru
  --sort= --sortr= --threads= --encoding= --crlf --no-messages --no-config --type-list --context-separator=
  --pre= --hostname-bin= --help --version`);

const ripgrep: Program = (args) => {
  const flags = readRipgrep(args);
  const choice = flags.given.filter(({ name }) => chooses([literal(name)]).allKnown);
  const starts = flags.values('--pre --hostname-bin').map((program) => [program, supplied('…')]);
  const descent = flags.has('--files')
    ? { namesOnly: true, followsLinks: flags.has('-L --follow') }
    : flags.allKnown && choice.every(({ value }) => value?.known !== false)
      ? { ripgrep: choice.flatMap(({ name, value }) => (value ? [name, value.text] : name)) }
      : { followsLinks: true };
  const paths = flags.has('--version -V --help -h --type-list') ? [] : orHere(searched(flags));
  const unless = searched(flags).length === 0 && !flags.has('--files -f --file') ? 'piped' : undefined;
  const behaviour = usingFiles(
    flags,
    paths.map((file) => ({ file, access: 'read', descent, unless })),
  );
  return starts.length > 0 ? { ...behaviour, starts, unknown: 'program' } : behaviour;
};

const readFd =
  flagReader(`-01aFgHiIlLpsuq -deEtSc= --hidden --no-ignore --unrestricted --glob --fixed-strings --follow
  --ignore-case --case-sensitive --absolute-path --full-path --list-details --print0 --max-depth= --min-depth=
  --extension= --exclude= --type= --size= --changed-within= --changed-before= --max-results= --color= --help --version`);

const fd: Program = (args) => {
  const execAt = args.findIndex(({ text }) => /^(-[a-zA-Z]*[xX]|--exec(-batch)?)$/.test(text));
  const flags = readFd(execAt === -1 ? args : args.slice(0, execAt));
  const descent = { namesOnly: true, followsLinks: flags.has('-L --follow') };
  const behaviour = usingFiles(flags, uses(orHere(flags.operands.slice(1)), 'read', descent));
  if (execAt === -1) return flags.allKnown ? behaviour : { ...behaviour, stem: undefined };
  const started = [
    ...args.slice(execAt + 1).map((arg) => (/\{[/.]*\}/.test(arg.text) ? supplied(arg.text) : arg)),
    supplied('{}'),
  ];
  return { ...behaviour, readOnly: false, stem: undefined, starts: [started] };
};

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

const find: Program = (args) => {
  const pathsAt = args.findIndex(({ text }) => !/^-([HLPEXdsx]+|O\d|-)$/.test(text));
  const rest = args.slice(pathsAt === -1 ? args.length : pathsAt);
  const testsAt = rest.findIndex(({ start }) => /^(-.|[(!]$)/.test(start));
  const paths = orHere(testsAt === -1 ? rest : rest.slice(0, testsAt));
  const tests = testsAt === -1 ? [] : rest.slice(testsAt);
  const files: FileUse[] = [];
  const starts: Argument[][] = [];
  const behaviour: Behaviour = { readOnly: true, files, starts };
  let maxDepth: number | undefined;
  const found = foundUnder(paths, { onlyFiles: namesIn(tests) });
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
  files.push(...uses(paths, 'read', { namesOnly: true, maxDepth, followsLinks }));
  if (tests.some(({ text }) => text === '-delete'))
    files.push(...uses(paths, 'write', { maxDepth, onlyFiles: namesIn(tests) }));
  const printsMore = tests.some(({ text }) => /^(-ls|-printf|--help|--version)$/.test(text));
  return { ...behaviour, lists: printsMore ? undefined : found, stem: behaviour.readOnly ? 1 : undefined };
};

/** The `-name` that every file must have before anything is done with it, where the tests are a plain chain. */
function namesIn(tests: Argument[]): string[] {
  const words = texts(tests);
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

export const searchers: Map<string, Program> = byName({
  'grep egrep fgrep ggrep rgrep': grep,
  rg: ripgrep,
  'fd fdfind': fd,
  'find gfind': find,
});
