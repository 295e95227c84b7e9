import { type Argument, literal, supplied, textsOf } from '../argument.ts';
import { byName, foundUnder, orHere, type Program, uses } from '../behaviour.ts';
import { type Flags, flagReader, usingFiles } from '../flags.ts';
import { find } from './find.ts';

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
    onlyFiles: isPlain ? textsOf(only) : [],
    skipFiles: only.length > 0 ? [] : textsOf(skipped),
    skipFolders: textsOf(flags.values('--exclude-dir')),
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

const readTreeSearcher = flagReader('-ABCGm= --ignore= --ignore-dir=');

/** It takes options from files of its own, so it is never read-only and may read every file. */
const treeSearcher: Program = (args) => {
  const flags = readTreeSearcher(args);
  const descent = { followsLinks: flags.has('-f --follow') };
  return { ...usingFiles(flags, uses(orHere(flags.operands.slice(1)), 'read', descent)), readOnly: false };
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

export const searchers: Map<string, Program> = byName({
  'grep egrep fgrep ggrep rgrep': grep,
  'zgrep ugrep': (args, name) => ({ ...grep(args, name), readOnly: false }),
  'ag ack': treeSearcher,
  rg: ripgrep,
  'fd fdfind': fd,
  'find gfind': find,
});
