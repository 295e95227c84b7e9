import { type Argument, joined, literal } from '../argument.ts';
import { byName, listOf, type Program, uses } from '../behaviour.ts';
import { flagReader } from '../flags.ts';
import { changingBehaviour } from './git-changing.ts';
import { lookingBehaviour } from './git-looking.ts';
import { withoutLeadingFlags } from './others.ts';

const readGlobal = flagReader(
  `-Ppv -Cc= --no-pager --paginate --no-optional-locks --literal-pathspecs --no-replace-objects --bare --git-dir=
  --work-tree= --namespace= --config-env= --exec-path? --attr-source= --version --help`,
  { inOrder: true },
);
const harmlessGlobals = listOf('-C -P -v --no-pager --no-optional-locks --literal-pathspecs --version');
const harmlessSetting = /^(color\.\w+=\w+|core\.quotepath=\w+|core\.pager=(cat)?|user\.(name|email)=.*)$/i;

/** Subcommands that can lose work or publish it, and the arguments with which they do. */
const destructive = byName({
  [`push reset clean restore rebase rm config filter-branch filter-repo gc prune reflog update-ref replace send-email
    difftool mergetool credential checkout-index read-tree subtree p4 svn`]: /^/,
  switch: /(^| )(-\w*[fC]|--force\S*|--discard-changes)( |$)/,
  // A rule on `git checkout *` would cover `git checkout .`, and one on `git branch *` would cover `-D`.
  'checkout branch tag': /^(?!-[ab] )|(^| )(-\w*[dDfM]|--delete|--force)/,
  'stash worktree remote submodule lfs': /^(drop|clear|remove|rm|prune|deinit|set-url|foreach|migrate)\b/,
  bisect: /^run\b/,
});
/** A rule on `git stash *` would cover `git stash clear`, so the next word is part of what is similar. */
const withVerbs = listOf(
  'stash worktree remote submodule bisect notes lfs sparse-checkout checkout branch tag',
);

function stemOf(subcommand: string, args: readonly Argument[]): number | undefined {
  if (destructive.get(subcommand)?.test(joined(args).text)) return undefined;
  if (!withVerbs.includes(subcommand)) return 1;
  return /^([a-z]|-[ab]$)/.test(args[0]?.text ?? '') ? 2 : undefined;
}

/** The command in a setting such as `core.pager=less`. */
function commandIn({ text }: Argument): Argument[] {
  const command = /^[^=]*(?:pager|editor|command|fsmonitor|external|alias\.\w+)=!?(.+)/is.exec(text)?.[1];
  return command ? [literal(command)] : [];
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
  const behaviour = lookingBehaviour(subcommand, rest) ?? changingBehaviour(subcommand, rest);
  const stem = isPlain ? stemOf(subcommand, rest) : undefined;
  const definesAlias = settings.some(({ text, known }) => !known || /^(alias|include)/i.test(text));
  const namesProgram = rest.some(
    ({ start }) =>
      /^(--(upload-p|receive-p|open-f|extcmd)|ext::)/.test(start) ||
      (subcommand === 'grep' && start.startsWith('-O')),
  );
  // Git is asked what it would print of this repository alone, and not of another or of a submodule.
  const showsAnother =
    behaviour.shows &&
    (globals.has('--git-dir --work-tree --bare') ||
      rest.some(({ text }) => /^--(submodule=diff|recurse-submodules)/.test(text)));
  const runsAnything = definesAlias || namesProgram || globals.unsure;
  return {
    ...behaviour,
    readOnly: behaviour.readOnly && isPlain,
    unknown: runsAnything ? 'program' : showsAnother ? 'file' : behaviour.unknown,
    stem: stem && args.length - rest.length + stem,
    enters: globals.values('-C'),
    files: [...(behaviour.files ?? []), ...uses(globals.values('--git-dir --work-tree'), 'read')],
    scripts: [...(behaviour.scripts ?? []), ...settings.flatMap(commandIn)],
    spellings: [
      [literal(name), ...globals.operands],
      ...(globals.allKnown ? [] : withoutLeadingFlags([literal(name)], args)),
    ],
    usesRepository: true,
    does: `git ${subcommand}`,
  };
};
