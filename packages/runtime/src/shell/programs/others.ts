import { type Argument, literal } from '../argument.ts';
import { type Behaviour, byName, listOf, type Program, uses } from '../behaviour.ts';
import { flagReader } from '../flags.ts';
import { hostsIn, mentions } from './mentions.ts';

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
  [`kill killall pkill reboot shutdown halt poweroff mount umount mkfs fdisk diskutil crontab at launchctl passwd useradd
    userdel usermod iptables ssh sftp nc ncat socat telnet ftp parted wipefs
    dropdb dropuser printenv openssl gpg security open xdg-open tmux screen`]: exactOnly,
  'psql mysql sqlite3 duckdb mongosh redis-cli': (args, name) => ({
    ...exactOnly(args, name),
    codeFromInput: 'other',
  }),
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
    release apply kill terminate down exec eval set unset token merge patch scale drain rollback downgrade revoke yank`),
);

export const isVerb = (arg: Argument | undefined): boolean =>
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
  const loses = verbs.length > 0 && args.slice(0, 2).filter(isVerb).some(isDestructive);
  // What follows `--` is often a command that it starts.
  const separatorAt = args.findIndex(({ text }) => text === '--');
  const tail = separatorAt !== -1 && isVerb(args[separatorAt + 1]) ? [args.slice(separatorAt + 1)] : [];
  return {
    files: mentions(args.slice(verbs.length)),
    stem: loses || tail.length > 0 ? undefined : 1 + verbs.length,
    spellings: [...withoutLeadingFlags([literal(name)], args), ...tail],
  };
}
