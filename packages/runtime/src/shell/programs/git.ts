import { type Argument, joined, literal } from '../argument.ts';
import { type Behaviour, byName, type FileUse, listOf, type Program, uses } from '../behaviour.ts';
import { type Flags, flagReader } from '../flags.ts';
import { hostsIn, mentions } from './others.ts';
import { grepFlags, searched } from './searchers.ts';

const readGlobal = flagReader(
  `-Ppv -Cc= --no-pager --paginate --no-optional-locks --literal-pathspecs --no-replace-objects --bare --git-dir=
  --work-tree= --namespace= --config-env= --exec-path? --attr-source= --version --help`,
  { inOrder: true },
);
const harmlessGlobals = listOf('-C -P -v --no-pager --no-optional-locks --literal-pathspecs --version');
const harmlessSetting = /^(color\.\w+=\w+|core\.quotepath=\w+|core\.pager=(cat)?|user\.(name|email)=.*)$/i;

const history = `-#abcEFgimMpPqrRstuwWzC -nSGLI= -UB? --all --branches? --tags? --remotes? --oneline --graph --decorate?
  --no-decorate --pretty? --format= --abbrev? --abbrev-commit --no-abbrev --date= --relative-date --max-count= --skip=
  --since= --until= --after= --before= --author= --committer= --grep= --all-match --invert-grep --regexp-ignore-case
  --merges --no-merges --first-parent --follow --reverse --topo-order --date-order --left-right --cherry-pick --cherry
  --not --count --parents --ancestry-path --full-history --simplify-by-decoration --source --no-walk? --walk-reflogs
  --patch --no-patch --stat? --numstat --shortstat --dirstat? --summary --compact-summary --raw --name-only
  --name-status --cached --staged --merge-base --no-index --check --quiet --exit-code --unified? --color? --no-color
  --color-words? --color-moved? --word-diff? --diff-filter= --find-renames? --find-copies? --no-renames --relative?
  --ignore-all-space --ignore-space-change --ignore-space-at-eol --ignore-blank-lines --ignore-cr-at-eol --minimal
  --patience --histogram --function-context --full-index --binary --text --no-prefix --no-ext-diff --no-textconv
  --submodule? --no-commit-id --root --no-notes --pickaxe-regex --output>`;
const refs =
  '--contains? --no-contains? --merged? --no-merged? --points-at= --sort= --format= --color? --no-color';

interface Looking {
  read(args: readonly Argument[]): Flags;
  /** Whether these flags and operands only look. */
  when(flags: Flags): boolean;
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
    '-sbz -u? --short --branch --long --porcelain? --untracked-files? --ignored? --show-stash --no-renames',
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
  stash: looking(history, verbIs(/^(list|show)$/)),
  reflog: looking(history, verbIs(/^(show|HEAD)?$/)),
  worktree: looking('-v --porcelain', verbIs(/^list$/)),
  submodule: looking('--recursive', verbIs(/^(status)?$/)),
  'symbolic-ref': looking('-q --quiet --short', ({ operands }) => operands.length === 1),
  config: looking(
    '-l --list --get --get-all --get-regexp --local --show-origin --show-scope --bool --int',
    (flags) =>
      flags.has('-l --list --get --get-all --get-regexp') ||
      verbIs(/^(get|list)$/)(flags) ||
      (flags.operands.length === 1 && verbIs(/\./)(flags)),
  ),
});

/** Subcommands that can lose work or publish it, and the arguments with which they do. */
const destructive = byName({
  [`push reset clean restore rebase rm config filter-branch filter-repo gc prune reflog update-ref replace send-email
    difftool mergetool credential`]: /^/,
  'checkout switch': /(^| )(--|\.|-\w*[fBC]|--force|--discard-changes|--ours|--theirs)( |$)/,
  'branch tag': /(^| )(-\w*[dDfM]\w*|--delete|--force)( |$)/,
  'stash worktree remote submodule': /^(drop|clear|remove|rm|prune|deinit|set-url|foreach)\b/,
  bisect: /^run\b/,
});
const withVerbs = listOf('stash worktree remote submodule bisect notes lfs sparse-checkout');

/** The paths that an operand may name: `HEAD:src/a.ts` names one as well as `src/a.ts` does. */
function shownBy(operand: Argument): FileUse[] {
  if (!operand.known) return uses([operand], 'read');
  if (/^:[!^]|^:\(exclude/.test(operand.text)) return [];
  const path = operand.text.replace(/^:\(.*?\)|^:\d:|^:\/|^(?:[^:{]|\{[^}]*\})*:/, '');
  // Git expands a quoted glob itself.
  const file = path === operand.text && operand.foundIn ? operand : literal(path || '.');
  return uses([/[*?[]/.test(path) ? { ...file, glob: path } : file], 'read');
}

function look(
  subcommand: string,
  { read, when, showsContent }: Looking,
  args: readonly Argument[],
): Behaviour | undefined {
  const flags = read(args);
  if (!when(flags)) return undefined;
  const files = [...flags.files];
  if (subcommand === 'grep') {
    const paths = searched(flags);
    const descent = flags.has('--no-index') ? {} : { ripgrep: ['--hidden', '--glob', '!.git'] };
    // An operand before `--` may be a revision, and then everything is searched.
    const everywhere = paths.every(({ text }) =>
      flags.separatorAt === undefined ? !text.includes('/') : /[*?:]/.test(text),
    );
    files.push(...paths.flatMap(shownBy).map((use) => ({ ...use, descent })));
    if (everywhere) files.push({ file: literal('.'), access: 'read', descent });
  } else if (showsContent) {
    const descent = subcommand === 'diff' && flags.has('--no-index') ? {} : undefined;
    const ranges = subcommand === 'log' ? flags.values('-L') : [];
    files.push(...[...flags.operands, ...ranges].flatMap(shownBy).map((use) => ({ ...use, descent })));
  }
  const readOnly = flags.allKnown && !flags.unsure && files.every(({ access }) => access !== 'write');
  return { files, readOnly, unknown: flags.unsure && showsContent ? 'file' : undefined };
}

const readChange = flagReader('-mx= -F< --message= --file< --exec= --cached');

function change(subcommand: string, args: readonly Argument[]): Behaviour {
  const flags = readChange(args);
  const [verb, ...rest] = args;
  if (subcommand === 'rebase') return { scripts: flags.values('-x --exec') };
  if (subcommand === 'bisect' && verb?.text === 'run') return { starts: [rest] };
  if (subcommand === 'submodule' && verb?.text === 'foreach') {
    return { scripts: [joined(rest.slice(rest.findIndex(({ text }) => !text.startsWith('-'))))] };
  }
  const overwrites = /^(mv|restore)$/.test(subcommand) || (subcommand === 'rm' && !flags.has('--cached'));
  const written = overwrites
    ? flags.operands
    : flags.operands.slice(subcommand === 'checkout' ? (flags.separatorAt ?? Infinity) : Infinity);
  return {
    files: [...flags.files, ...uses(written, 'write'), ...mentions(flags.operands)],
    hosts: hostsIn(args),
  };
}

export const git: Program = (args, name) => {
  const globals = readGlobal(args);
  const [first, ...rest] = globals.operands;
  const settings = globals
    .values('-c --config-env')
    .filter(({ text, known }) => !known || !harmlessSetting.test(text));
  const isPlain =
    settings.length === 0 &&
    globals.given.every(({ name }) => name === '-c' || harmlessGlobals.includes(name));
  if (!first) return { readOnly: isPlain };

  const subcommand = first.text;
  const table = lookingCommands.get(subcommand);
  const behaviour = (table && look(subcommand, table, rest)) ?? change(subcommand, rest);
  const loses = !behaviour.readOnly && destructive.get(subcommand)?.test(joined(rest).text);
  const hasVerb = withVerbs.includes(subcommand) && /^[a-z]/.test(rest[0]?.text ?? '');
  const definesAlias = settings.some(({ text, known }) => !known || /^(alias|include)/i.test(text));
  return {
    ...behaviour,
    readOnly: behaviour.readOnly && isPlain,
    unknown: definesAlias || globals.unsure ? 'program' : behaviour.unknown,
    stem: loses || !isPlain ? undefined : args.length - rest.length + (hasVerb ? 2 : 1),
    enters: globals.values('-C'),
    files: [...(behaviour.files ?? []), ...uses(globals.values('--git-dir --work-tree'), 'read')],
    scripts: [
      ...(behaviour.scripts ?? []),
      ...settings.flatMap(
        ({ text }) =>
          /^[^=]*(?:pager|editor|command|fsmonitor|external|alias\.\w+)=!?(.+)/is
            .exec(text)
            ?.slice(1)
            .map(literal) ?? [],
      ),
    ],
    spellings: [[literal(name), ...globals.operands]],
    usesRepository: true,
    does: `git ${subcommand}`,
  };
};
