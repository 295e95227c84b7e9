import { homedir } from 'node:os';
import { type Argument, joined, literal } from '../argument.ts';
import { type Behaviour, byName, type FileUse, uses } from '../behaviour.ts';
import { type Flags, flagReader } from '../flags.ts';
import { packedBy } from './git-showing.ts';
import { hostsIn, mentions } from './mentions.ts';

const readFlags =
  flagReader(`-bBmx= -F< --message= --file< --exec= --extcmd= --tree-filter= --index-filter= --cached
  --branch= --depth= --initial-branch= --output> --output-directory>`);

/** A setting can name a program for git to run, so writing one is writing the file that holds it. */
function configured({ operands, has, values }: Flags, args: readonly Argument[]): FileUse[] {
  const named = [...values('--file'), ...args.filter((_, at) => args[at - 1]?.text === '-f')];
  if (named.length > 0) return uses(named, 'write');
  if (has('--global --system'))
    return uses([literal(has('--global') ? `${homedir()}/.gitconfig` : '/etc/gitconfig')], 'write');
  if (/^user\.(name|email)$/.test(operands[0]?.text ?? '')) return [];
  return [{ file: literal('.git/config'), access: 'write', fromRoot: true }];
}

const outputs = (_: Flags, args: readonly Argument[]): FileUse[] =>
  uses(
    args.filter((_arg, at) => args[at - 1]?.text === '-o'),
    'write',
  );

/** The files that each subcommand uses. The operands of any other may or may not be paths. */
const filesOf = byName<(flags: Flags, args: readonly Argument[]) => FileUse[]>({
  'add stage': ({ operands }) => operands.map((file) => ({ file, access: 'mention', isPath: true })),
  'mv restore init': ({ operands }) => uses(operands, 'write'),
  rm: ({ operands, has }) => uses(has('--cached') ? [] : operands, 'write', has('-r') ? {} : undefined),
  checkout: ({ operands, separatorAt }) => uses(operands.slice(separatorAt ?? Infinity), 'write'),
  clone: ({ operands }) => uses(operands.length > 1 ? operands.slice(-1) : [], 'write'),
  'worktree bundle': ({ operands: [verb, ...paths] }) =>
    uses(
      /^(add|remove|move|create)$/.test(verb?.text ?? '')
        ? paths.slice(0, verb?.text === 'move' ? 2 : 1)
        : [],
      'write',
    ),
  'archive format-patch': outputs,
  config: configured,
});

/** The behaviour of a subcommand that does more than look. */
export function changingBehaviour(subcommand: string, args: readonly Argument[]): Behaviour {
  const flags = readFlags(args);
  const [verb, ...rest] = args;
  if (/^(rebase|difftool|filter-branch)$/.test(subcommand)) {
    return { scripts: flags.values('-x --exec --extcmd --tree-filter --index-filter') };
  }
  if (subcommand === 'bisect' && verb?.text === 'run') return { starts: [rest] };
  if (subcommand === 'submodule' && verb?.text === 'foreach') {
    return { scripts: [joined(rest.slice(rest.findIndex(({ text }) => !text.startsWith('-'))))] };
  }
  return {
    files: [...flags.files, ...(filesOf.get(subcommand)?.(flags, args) ?? []), ...mentions(flags.operands)],
    hosts: hostsIn(flags.operands),
    shows: packedBy(subcommand, flags),
  };
}
