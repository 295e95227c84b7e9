import { posix } from 'node:path';
import { type Argument, literal } from '../argument.ts';
import { byName, type FileUse, type Program, skipping, uses } from '../behaviour.ts';
import { flagReader, usingFiles } from '../flags.ts';
import { hostsIn, mentions } from './mentions.ts';

interface Writing {
  /** The flags with which it goes through folders, unless it always does. */
  recursive?: string | true;
  /** Its first operand is a mode or an owner. */
  setting?: boolean;
  /** What it overwrites or removes is gone, so only the same command is similar. */
  destructive?: boolean;
}

/** Writes each of its operands. */
function writer(notation: string, { recursive = '', setting, destructive }: Writing = {}): Program {
  const read = flagReader(notation);
  return (args) => {
    const flags = read(args);
    // A mode such as `-x` reads as a flag, and then every operand is a file.
    const hasSetting = setting && flags.allKnown && !flags.has('--reference');
    const paths = flags.operands.slice(hasSetting ? 1 : 0);
    const behaviour = usingFiles(
      flags,
      uses(paths, 'write', recursive === true || flags.has(recursive) ? {} : undefined),
    );
    return { ...behaviour, readOnly: false, stem: destructive ? undefined : 1 };
  };
}

const readCopy = flagReader(
  '-tSmog= --target-directory= --suffix= --mode= --recursive --archive --link --symbolic --symbolic-link',
);

/** Copies, moves or links its sources to its last operand. */
const copier: Program = (args, name) => {
  const flags = readCopy(args);
  const { operands } = flags;
  const [named] = flags.values('-t --target-directory');
  const sources = named || operands.length === 1 ? operands : operands.slice(0, -1);
  const target = named ?? (operands.length > 1 ? operands.at(-1) : undefined) ?? literal('.');
  const descends = name === 'mv' || name === 'ln' || flags.has('-r -R -a --recursive --archive');
  const descent = descends ? { followsLinks: flags.has('-L --dereference') } : undefined;
  // Whoever has a link to a file can write the file through it.
  const changesSources =
    name === 'mv' ||
    name === 'ln' ||
    flags.has('-l -s --link --symbolic-link') ||
    (name === 'install' && flags.has('-d'));
  // A symlink's text starts from the folder that the link lies in.
  const linked = (flags.has('-s --symbolic') ? sources : [])
    .filter(({ text }) => !text.startsWith('/'))
    .flatMap(({ text }) =>
      [posix.dirname(target.text), target.text].map((folder) => literal(`${folder}/${text}`)),
    );
  const files: FileUse[] = [
    ...uses([...sources, ...linked], 'read', descent),
    ...uses(changesSources ? [...sources, ...linked] : [], 'write', descent),
    ...sources.map((copyOf): FileUse => ({ file: target, access: 'write', copyOf, descent })),
  ];
  const behaviour = { ...usingFiles(flags, files), readOnly: false };
  return flags.has('--parents') ? { ...behaviour, unknown: 'file' } : behaviour;
};

const readRsync =
  flagReader(`-efBT= --rsh= --filter= --exclude= --include= --exclude-from< --include-from< --files-from<
  --log-file> --recursive --archive --copy-links --remove-source-files`);
const readScp = flagReader('-cFiJloPS=');

/** Copies as `cp` does, where a path is on this machine. */
const remoteCopier: Program = (args, name) => {
  const flags = (name === 'scp' ? readScp : readRsync)(args);
  const isLocal = ({ start }: Argument): boolean => !/^[^/]*:/.test(start);
  const sources = flags.operands.slice(0, -1);
  const local = sources.filter(isLocal);
  const targets = flags.operands.slice(-1).filter(isLocal);
  // An earlier `--include` could take back what is excluded.
  const excluded = flags.has('-f --filter --include --include-from') ? [] : flags.values('--exclude');
  const followsLinks = name === 'scp' || flags.has('-L --copy-links');
  const descent = flags.has('-r -a --recursive --archive')
    ? { ...skipping(excluded), followsLinks }
    : undefined;
  const files = [
    ...flags.files,
    ...mentions(flags.values('-i -F')),
    ...uses(local, 'read', descent),
    ...uses(flags.has('--remove-source-files') ? local : [], 'write', descent),
    ...uses(targets, 'write', args.some(({ text }) => text.startsWith('--del')) ? descent : undefined),
    ...targets.flatMap((file) =>
      local.map((copyOf): FileUse => ({ file, access: 'write', copyOf, descent })),
    ),
  ];
  return { files, hosts: hostsIn(args) };
};

const readPatch = flagReader(
  '-pBDFVYz= -i< -or> -d= --input< --output> --reject-file> --directory= --strip=',
);

/** Without an operand, the files that it changes are named in the patch alone. */
const patch: Program = (args) => {
  const flags = readPatch(args);
  const enters = flags.values('-d --directory');
  const changed = flags.operands.length > 0 ? flags.operands.slice(0, 1) : enters.map(() => literal('.'));
  return { enters, files: [...flags.files, ...uses(changed, 'write'), ...uses(flags.operands, 'read')] };
};

const readSplit = flagReader('-abClnpt= --bytes= --lines= --number= --suffix-length=');

const split: Program = (args) => {
  const flags = readSplit(args);
  const [file = literal('-'), prefix = literal('x')] = flags.operands;
  return usingFiles(flags, [...uses([file], 'read'), ...uses([prefix], 'write')]);
};

const dd: Program = (args) => ({
  files: args.flatMap((arg): FileUse[] => {
    if (!arg.known) return [{ file: arg, access: 'write' }];
    const access = arg.text.startsWith('if=') ? 'read' : 'write';
    return /^[io]f=/.test(arg.text) ? [{ file: literal(arg.text.slice(3)), access }] : [];
  }),
});

export const writers: Map<string, Program> = byName({
  rm: writer('--recursive', { recursive: '-r -R --recursive', destructive: true }),
  'rimraf trash srm': writer('', { recursive: true, destructive: true }),
  'rmdir unlink': writer('', { destructive: true }),
  'shred truncate': writer('-sn= -r< --size= --reference<', { destructive: true }),
  'mkdir mkfifo': writer('-m= --mode='),
  touch: writer('-dtA= -r< --date= --reference<'),
  'tee sponge dos2unix unix2dos': writer(''),
  'chmod chown chgrp': writer('-RcfvhHLP --recursive --verbose --reference<', {
    recursive: '-R --recursive',
    setting: true,
  }),
  'cp mv ln install': copier,
  'rsync scp': remoteCopier,
  dd,
  patch,
  split,
});
