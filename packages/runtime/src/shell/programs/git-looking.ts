import { type Argument, literal } from '../argument.ts';
import { type Behaviour, byName, type FileUse, uses } from '../behaviour.ts';
import { type Flags, flagReader } from '../flags.ts';
import { choosing, searchedInRepository, showingOf } from './git-showing.ts';
import { grepFlags, searched } from './searchers.ts';

const history = `${choosing} -abCMpqrRstuwWz -LI= -UB? --oneline --graph --decorate? --no-decorate --pretty? --format=
  --abbrev? --abbrev-commit --no-abbrev --date= --relative-date --left-right --not --count --parents --source --patch
  --no-patch --stat? --numstat --shortstat --dirstat? --summary --compact-summary --raw --name-only --name-status
  --no-index --diff-filter= --check --quiet --exit-code --unified? --color? --no-color --color-words? --color-moved? --word-diff?
  --find-renames? --find-copies? --no-renames --relative? --ignore-all-space --ignore-space-change --ignore-space-at-eol
  --ignore-blank-lines --ignore-cr-at-eol --minimal --patience --histogram --function-context --full-index --binary
  --text --no-prefix --no-ext-diff --no-textconv --submodule? --no-commit-id --root --no-notes --output>
  --ignore-submodules? --boundary --use-mailmap --mailmap --notes? --src-prefix= --dst-prefix= --diff-algorithm=`;
const refs =
  '--contains? --no-contains? --merged? --no-merged? --points-at= --sort= --format= --color? --no-color';

interface Looking {
  read(args: readonly Argument[]): Flags;
  /** Whether these flags and operands only look. */
  when(flags: Flags, args: readonly Argument[]): boolean;
  /** It prints what is in the files that it is given. */
  showsContent: boolean;
}

const looking = (notation: string, when: Looking['when'] = () => true, showsContent = false): Looking => ({
  read: flagReader(notation),
  when,
  showsContent,
});
const showing = (notation: string): Looking => looking(notation, undefined, true);
const verbIs = (verbs: RegExp) => (flags: Flags) => verbs.test(flags.operands[0]?.text ?? '');
const lists = (flags: Flags): boolean =>
  flags.operands.length === 0 || flags.has('-l --list --contains --no-contains --merged --no-merged');

const lookingCommands = byName({
  'log show diff diff-tree diff-index diff-files whatchanged': showing(history),
  'rev-list': looking(history),
  'blame annotate': showing(
    '-bcefnlpstwMC -L= --porcelain --line-porcelain --date= --since= --show-email --contents<',
  ),
  'cat-file': showing('-ptse'),
  grep: showing(`${grepFlags} -pW --context= --cached --untracked --no-index --name-only --full-name --heading --break
    --and --or --not --all-match --no-color --show-function --function-context --max-depth=`),
  status: looking(
    '-sbvz -u? --verbose --ignore-submodules? --short --branch --long --porcelain? --untracked-files? --ignored? --show-stash --no-renames',
  ),
  shortlog: looking('-#nse --all --numbered --summary --email --no-merges --since= --until= --author='),
  'ls-files':
    looking(`-cdimostuvz -x= --cached --deleted --modified --others --ignored --stage --unmerged --directory
    --exclude= --exclude-standard --error-unmatch --full-name --eol --recurse-submodules`),
  'ls-tree': looking('-dlrtz --name-only --name-status --long --full-name --full-tree --abbrev?'),
  'rev-parse':
    looking(`-q --verify --quiet --short? --abbrev-ref? --symbolic --symbolic-full-name --show-toplevel
    --show-prefix --show-cdup --git-dir --git-common-dir --absolute-git-dir --is-inside-work-tree
    --is-bare-repository --is-shallow-repository`),
  describe: looking(
    '--tags --all --always --long --contains --exact-match --first-parent --abbrev? --match= --dirty?',
  ),
  'merge-base': looking('-a --all --is-ancestor --fork-point'),
  'show-ref for-each-ref name-rev': looking(`${refs} --heads --tags --verify --hash? --count= --name-only`),
  'check-ignore count-objects cherry version': looking('-vqnH --verbose --quiet --no-index'),
  branch: looking(`${refs} -alrv --all --list --remotes --verbose --show-current`, lists),
  tag: looking(`${refs} -l -n? --list`, lists),
  remote: looking('-v --verbose --push --all', verbIs(/^(get-url)?$/)),
  stash: looking(history, (_, [verb]) => /^(list|show)$/.test(verb?.text ?? '')),
  reflog: looking(history, verbIs(/^(show|HEAD)?$/)),
  worktree: looking('-v --porcelain', verbIs(/^list$/)),
  submodule: looking('--recursive', verbIs(/^(status)?$/)),
  'symbolic-ref': looking('-q --quiet --short', ({ operands }) => operands.length === 1),
  config: looking(
    '-l --list --get --get-all --get-regexp --local --global --show-origin --show-scope --bool --int',
    (flags) =>
      flags.has('-l --list --get --get-all --get-regexp') ||
      verbIs(/^(get|list)$/)(flags) ||
      (flags.operands.length === 1 && verbIs(/\./)(flags)),
  ),
});

/** The path that an operand may name: `HEAD:src/a.ts` names one as well as `src/a.ts` does. */
function shownBy(operand: Argument): FileUse[] {
  const { text } = operand;
  if (!operand.known || operand.foundIn) return uses([operand], 'read');
  if (/^:[!^]|^:\(exclude/.test(text)) return [];
  const path = text.replace(/^:\([^)]*\)|^:\d:|^:\/|^(?:[^:{]|\{[^{}]*\})*:/, '');
  // Git expands a quoted glob itself.
  const file = { ...literal(path || '.'), glob: /[*?[]/.test(path) ? path : undefined };
  return [{ file, access: 'read', fromRoot: path !== text && !/^\.\.?\//.test(path) }];
}

function searchedBy(flags: Flags): FileUse[] {
  const descent = flags.has('--no-index') ? {} : { ripgrep: ['--hidden', '--glob', '!.git'] };
  // An operand before `--` may be a revision, and a glob matches at any depth. Then everything is searched.
  const named = new Set(searched(flags));
  const paths = flags.operands.slice(flags.separatorAt ?? Infinity).filter((path) => named.has(path));
  const isNarrowed = paths.length > 0 && paths.every(({ text }) => !/[*?:[]/.test(text));
  return [...named, ...(isNarrowed ? [] : [literal('.')])]
    .flatMap(shownBy)
    .map((use) => ({ ...use, descent }));
}

/** Outside a repository, or given a path that leaves it, `git diff` compares two folders of any files. */
function comparedBy(flags: Flags): FileUse[] {
  if (flags.operands.length !== 2) return [];
  const leaves =
    flags.has('--no-index') || flags.operands.some(({ text }) => /^\/|(^|\/)\.\.(\/|$)/.test(text));
  return uses(flags.operands, 'read', {}).map((use) => ({
    ...use,
    unless: leaves ? undefined : 'in-repository',
  }));
}

/** The behaviour of a subcommand that only looks with these arguments, if it is one. */
export function lookingBehaviour(subcommand: string, args: readonly Argument[]): Behaviour | undefined {
  const { read, when, showsContent } = lookingCommands.get(subcommand) ?? {};
  const flags = read?.(args);
  if (!flags || !when?.(flags, args)) return undefined;
  const files = [...flags.files];
  if (subcommand === 'grep') files.push(...searchedBy(flags));
  else if (showsContent) files.push(...flags.operands.flatMap(shownBy));
  if (subcommand === 'log')
    files.push(
      ...flags
        .values('-L')
        .flatMap(shownBy)
        .map((use) => ({ ...use, fromRoot: false })),
    );
  // A flag that is not known may take a file.
  if (!flags.allKnown) files.push(...uses(flags.operands, 'mention'));
  if (subcommand === 'diff') files.push(...comparedBy(flags));
  const readOnly = flags.allKnown && !flags.unsure && files.every(({ access }) => access !== 'write');
  const shows =
    subcommand === 'grep' ? searchedInRepository(flags, searched(flags)) : showingOf(subcommand, flags);
  return { files, shows, readOnly, unknown: flags.unsure && showsContent ? 'file' : undefined };
}
