import { posix } from 'node:path';
import { type Argument, foundFor, joined, literal } from '../argument.ts';
import { type Behaviour, byName, type Program, splitting } from '../behaviour.ts';
import { type Flags, flagReader } from '../flags.ts';
import { mentions } from './mentions.ts';
import { withoutLeadingFlags } from './others.ts';

interface Wrapping {
  wraps?: Behaviour['wraps'];
  /** How many operands of its own come before the command. */
  own?: number;
  /** The flags whose value is a folder to change to, a Bash script, or that start a shell on standard input. */
  enters?: string;
  script?: string;
  shell?: string;
}

function wrapped(
  flags: Flags,
  { wraps, own = 0, enters = '', script = '', shell = '' }: Wrapping,
): Behaviour {
  const command = flags.operands.slice(own);
  const isClear =
    flags.allKnown && !flags.unsure && !flags.operands.slice(0, own).some(({ splits }) => splits);
  const scripts = flags.values(script);
  return {
    starts: command.length > 0 ? [command] : [],
    scripts,
    enters: flags.values(enters),
    files: flags.files,
    wraps: isClear && flags.files.length + scripts.length === 0 && !flags.has(enters) ? wraps : undefined,
    codeFromInput: command.length === 0 && flags.has(shell) ? 'bash' : undefined,
    // A flag that the table does not know may take a value, so where the command starts is not known.
    unknown: isClear || flags.operands.length === 0 ? undefined : 'program',
  };
}

/** Starts the command that follows its own flags. */
export function wrapper(notation: string, wrapping: Wrapping = {}): Program {
  const read = flagReader(`${notation} --help --version`, { inOrder: true });
  return (args) => wrapped(read(args), wrapping);
}

/** Starts a command after flags that are too many to list, so each guess at where it starts counts. */
const launcher: Program = (args) => ({
  files: mentions(args),
  starts: args[0]?.start.startsWith('-') ? withoutLeadingFlags([], args) : args.length > 0 ? [[...args]] : [],
});

/** Any of its arguments may be a script that it runs. */
const scriptRunner: Program = (args) => ({ scripts: args.filter(({ start }) => !start.startsWith('-')) });

const readEnv = flagReader('-i0v -uCSP= --ignore-environment --null --unset= --chdir= --split-string=', {
  inOrder: true,
});

const env: Program = (args) => {
  const flags = readEnv(args);
  const own = flags.operands[0]?.text === '-' ? 1 : 0;
  const split = flags.values('-S --split-string');
  if (split.length > 0) return { scripts: [joined([...split, ...flags.operands])] };
  return wrapped(flags, { wraps: 'runner', own, enters: '-C --chdir' });
};

const readXargs = flagReader(
  `-0oprtx -dEIJLnPRsS= -eil? -a< --null --no-run-if-empty --verbose --interactive --exit --delimiter= --max-args=
  --max-procs= --max-chars= --max-lines? --replace? --arg-file<`,
  { inOrder: true },
);

const xargs: Program = (args, _, input) => {
  const flags = readXargs(args);
  const found = flags.has('-a -d --arg-file --delimiter') ? undefined : input?.among;
  const among = flags.has('-0 --null') ? found : splitting(found);
  const command = flags.operands.length > 0 ? flags.operands : [literal('echo')];
  const replacing = '-I -J -i --replace';
  if (!flags.has(replacing)) {
    const started = [...command, ...foundFor(literal('…'), '…', among)];
    return {
      ...wrapped(flags, { wraps: among && flags.operands.length > 0 ? 'runner' : undefined }),
      starts: [started],
    };
  }
  const [mark = literal('{}'), ...others] = flags.values(replacing);
  const behaviour = {
    ...wrapped(flags, {}),
    starts: [command.flatMap((arg) => foundFor(arg, mark.text, among))],
  };
  return mark.known && others.length === 0 ? behaviour : { ...behaviour, unknown: 'program' };
};

const readCommand = flagReader('-pvV', { inOrder: true });

const command: Program = (args) => {
  const flags = readCommand(args);
  return flags.has('-v -V')
    ? { readOnly: true, stem: 2, does: 'which' }
    : wrapped(flags, { wraps: 'same-shell' });
};

const readWatch = flagReader('-bcegptwx -n= -d? --interval= --differences? --color --no-title --exec', {
  inOrder: true,
});

const watch: Program = (args) => {
  const flags = readWatch(args);
  return { ...wrapped(flags, {}), scripts: [joined(flags.operands)] };
};

/** Runs the script that follows `-c`, wherever that stands, or else the command after `own` operands. */
function scriptOrCommand(notation: string, own: number): Program {
  const otherwise = wrapper(notation, { own });
  return (args, name) => {
    const at = args.findIndex(({ text }) => /^(-[a-z]*c|--command)$/.test(text));
    if (at !== -1) return { scripts: args.slice(at + 1, at + 2) };
    const behaviour = otherwise(args, name);
    return behaviour.starts?.length === 0 && name !== 'flock'
      ? { ...behaviour, codeFromInput: 'bash' }
      : behaviour;
  };
}

const shell: Program = (args) => {
  let at = 0;
  let letters = '';
  for (let arg = args[0]; arg?.known && /^[-+]/.test(arg.text); arg = args[++at]) {
    if (arg.text === '--version') return { readOnly: true, does: 'version' };
    if (!arg.text.startsWith('--')) letters += arg.text;
    if (arg.text === '--command') letters += 'c';
    if (/^([-+][a-zA-Z]*[oO][a-zA-Z]*|--rcfile|--init-file)$/.test(arg.text)) at++;
  }
  const [first, ...rest] = args.slice(at);
  // A shell option can change what a glob matches.
  if (letters.includes('c'))
    return { scripts: first ? [first] : [], unknown: letters.includes('O') ? 'file' : undefined };
  return !first || letters.includes('s') ? { codeFromInput: 'bash' } : sourcing(first, rest);
};

/** Runs a script file, whose content is the project's affair. */
export function sourcing(file: Argument, args: readonly Argument[]): Behaviour {
  if (/^(\/dev\/(stdin|fd\/0)|-)$/.test(file.text)) return { codeFromInput: 'bash' };
  if (!file.known || /^\/(dev|proc)\//.test(file.text)) return { unknown: 'program' };
  const asProgram = [file.text.replace(/^(?![./])/, './'), posix.basename(file.text)];
  return {
    files: [{ file, access: 'read' }, ...mentions(args)],
    spellings: asProgram.map((program) => [literal(program), ...args]),
  };
}

export const npx: Program = wrapper(
  '-yq -pwc= --yes --no --no-install --quiet --silent --offline --prefer-offline --bun --package= --workspace= --call=',
  { wraps: 'runner', script: '-c --call' },
);

export const wrappers: Map<string, Program> = byName({
  time: wrapper('-plvh -f= -o> -a --portability --verbose --format= --output>', { wraps: 'harmless' }),
  'timeout gtimeout': wrapper('-v -ks= --foreground --preserve-status --verbose --kill-after= --signal=', {
    wraps: 'harmless',
    own: 1,
  }),
  nice: wrapper('-# -n= --adjustment=', { wraps: 'harmless' }),
  'nohup setsid unbuffer chronic busybox cross-env corepack': wrapper('-fpw', { wraps: 'runner' }),
  caffeinate: wrapper('-dimsu -tw=', { wraps: 'runner' }),
  'unshare nsenter systemd-run fakeroot proot firejail ssh-agent xcrun entr dotenv': launcher,
  'hyperfine concurrently nodemon': scriptRunner,
  // On macOS it starts a command for another processor.
  arch: (args, name) => (args.length > 0 ? launcher(args, name) : { readOnly: true, stem: 1 }),
  stdbuf: wrapper('-ioe= --input= --output= --error=', { wraps: 'runner' }),
  ionice: wrapper('-t -cn='),
  'taskset chrt chroot': wrapper('-acfr', { own: 1 }),
  'xvfb-run': wrapper('-a -nsef= --auto-servernum --server-args=', { wraps: 'runner' }),
  'strace ltrace valgrind': wrapper('-cfqtTvy -eps= -o>'),
  'sudo doas pkexec': wrapper(
    '-AbEHiknPsS -CDghpRTuU= --user= --group= --chdir= --preserve-env? --login --shell --non-interactive',
    { enters: '-D --chdir', shell: '-i -s --login --shell' },
  ),
  exec: wrapper('-cl -a='),
  builtin: wrapper('', { wraps: 'same-shell' }),
  'npx bunx pnpx': npx,
  uvx: wrapper('-q -p= --from= --with= --python=', { wraps: 'runner' }),
  flock: scriptOrCommand('-nosux -wE= --nonblock --shared --exclusive --timeout=', 1),
  'su runuser script sg': scriptOrCommand('-lmpqaef -us=', 1),
  'bash sh dash ash zsh ksh fish': shell,
  parallel: (args, name) => ({ ...wrapper('-k0 -jPnN= --jobs=')(args, name), unknown: 'program' }),
  env,
  xargs,
  command,
  watch,
});
