import { type Argument, literal } from '../argument.ts';
import { type Behaviour, byName, type FileUse, listOf, type Program, uses } from '../behaviour.ts';
import { flagReader } from '../flags.ts';

/** Arguments that may be paths, also as `--file=path` or curl's `@path`. */
export function mentions(args: readonly Argument[]): FileUse[] {
  const paths = args.flatMap((arg) => {
    const path = arg.text.replace(/^(-{0,2}[\w-]+=)?@?/, '');
    return !arg.known || path.startsWith('-') ? [] : path === arg.text ? arg : literal(path);
  });
  return uses(paths, 'mention');
}

export function hostsIn(args: readonly Argument[]): string[] {
  return args.flatMap(({ start }) => (/^\w+:\/\//.test(start) && URL.parse(start)?.hostname) || []);
}

/** Runs code that it is given, so only the same command is similar. */
export const interpreter: Program = (args) => {
  const first = args.find(({ start }) => !start.startsWith('-') || start === '-');
  const isInline = args.some(({ text }) => /^(-[a-zA-Z]*[ceEmpr]|--(eval|print|test)\b)/.test(text));
  // `python -m pip install` is `pip install` to a deny rule.
  const moduleAt = args.findIndex(({ text }) => text === '-m');
  const isHidden = first?.known === false || first?.text.startsWith('/dev/fd/');
  return {
    files: mentions(args),
    unknown: isHidden ? 'program' : undefined,
    codeFromInput: !isInline && (!first || /^(-|\/dev\/stdin)$/.test(first.text)) ? 'other' : undefined,
    spellings: moduleAt === -1 ? [] : [args.slice(moduleAt + 1)],
    does: 'interpreter',
  };
};

/** Each use matters by itself: it stops processes, changes the machine, or sends data away. */
const exactOnly: Program = (args) => ({ files: mentions(args), hosts: hostsIn(args) });

const readCurl =
  flagReader(`-ocD> -TK< -AbCdeEFHmruUwxXz= --output> --dump-header> --cookie-jar> --upload-file< --config<
  --output-dir> --header= --data= --request=`);
const readWget = flagReader(
  '-OoaP> -i< --output-document> --output-file> --directory-prefix> --input-file< --post-file<',
);

const downloader: Program = (args, name) => {
  const { files, operands } = (name === 'curl' ? readCurl : readWget)(args);
  const local = args.flatMap(({ text }) => /^file:\/*(\/.*)/i.exec(text)?.slice(1).map(literal) ?? []);
  const bare = operands.map(({ start }) => literal(`https://${start}`));
  return { files: [...files, ...mentions(args), ...uses(local, 'read')], hosts: hostsIn([...args, ...bare]) };
};

export const others: Map<string, Program> = byName({
  [`node nodejs tsx ts-node zx python pypy ipython ruby irb perl php lua luajit Rscript R julia java groovy scala kotlin
    elixir erl tclsh expect osascript pwsh powershell cmd csh tcsh gdb lldb vim vi nvim ex ed emacs`]:
    interpreter,
  [`kill killall pkill reboot shutdown halt poweroff mount umount mkfs fdisk diskutil crontab at launchctl passwd useradd
    userdel usermod iptables ssh sftp nc ncat socat telnet ftp 
    dropdb patch unzip rimraf trash printenv openssl gpg security open xdg-open tmux screen`]: exactOnly,
  'psql mysql sqlite3 duckdb mongosh redis-cli': (args, name) => ({
    ...exactOnly(args, name),
    codeFromInput: 'other',
  }),
  'zip rsync scp': (args, name) => {
    const operands = args.filter(({ start }) => !start.startsWith('-'));
    const sources = name === 'zip' ? operands.slice(1) : operands.slice(0, -1);
    const descends = args.some(({ text }) => /^(-[a-zA-Z]*[ra]|--recursive|--archive)/.test(text));
    const local = sources.filter(({ text }) => !/^[^/]*:/.test(text));
    return {
      ...exactOnly(args, name),
      files: [...mentions(args), ...uses(local, 'read', descends ? {} : undefined)],
    };
  },
  // It also has a script language and a set of file commands.
  cmake: (args) => ({
    files: mentions(args),
    stem: args.length === 0 || args.some(({ text }) => /^(-[EP]|--install)/.test(text)) ? undefined : 2,
    starts: args[0]?.text === '-E' && args.length > 1 ? [args.slice(1)] : [],
  }),
  'curl wget': downloader,
});

const destructiveVerbs = new Set(
  listOf(`rm rmi remove delete del destroy drop purge prune wipe erase reset uninstall unpublish publish push deploy
    release apply kill terminate down exec eval set unset token merge patch scale drain rollback revoke yank`),
);

export const isVerb = (arg: Argument | undefined): arg is Argument =>
  arg?.known === true && !arg.foundIn && /^:?[a-z][\w:-]*$/i.test(arg.text);

/** Any word of a verb counts, as in `terminate-instances`, `db:drop` and `publishAll`. */
export const isDestructive = (verb: Argument): boolean =>
  verb.text === 'api' ||
  verb.text.split(/[-_:]|(?=[A-Z])/).some((word) => destructiveVerbs.has(word.toLowerCase()));

/** The command without leading flags, for each guess at which of them take a value. */
export function withoutLeadingFlags(name: Argument[], args: readonly Argument[]): Argument[][] {
  const spellings: Argument[][] = [];
  for (const [at, arg] of args.entries()) {
    if (/^[-+]/.test(arg.start)) continue;
    if (at > 0) spellings.push([...name, ...args.slice(at)]);
    if (spellings.length >= 8 || !/^-[^=]*$/.test(args[at - 1]?.text ?? '')) break;
  }
  return spellings;
}

/** A program that no table knows. A first word that is no flag and no path is taken for its subcommand. */
export function unlisted(args: readonly Argument[], name: string): Behaviour {
  const verbs = args.slice(0, 1).filter(isVerb);
  // What follows `--` is often a command that it starts.
  const separatorAt = args.findIndex(({ text }) => text === '--');
  const tail = separatorAt !== -1 && isVerb(args[separatorAt + 1]) ? [args.slice(separatorAt + 1)] : [];
  return {
    files: mentions(args.slice(verbs.length)),
    stem: verbs.some(isDestructive) || tail.length > 0 ? undefined : 1 + verbs.length,
    spellings: [...withoutLeadingFlags([literal(name)], args), ...tail],
  };
}
