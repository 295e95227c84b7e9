import { posix } from 'node:path';
import { literal } from '../argument.ts';
import { byName, type FileUse, type Program, uses } from '../behaviour.ts';
import { flagReader, usingFiles } from '../flags.ts';

interface Writing {
  /** The flags with which it goes through folders. */
  recursive?: string;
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
    const behaviour = usingFiles(flags, uses(paths, 'write', flags.has(recursive) ? {} : undefined));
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

const dd: Program = (args) => ({
  files: args.flatMap((arg): FileUse[] => {
    if (!arg.known) return [{ file: arg, access: 'write' }];
    const access = arg.text.startsWith('if=') ? 'read' : 'write';
    return /^[io]f=/.test(arg.text) ? [{ file: literal(arg.text.slice(3)), access }] : [];
  }),
});

const readCompressor = flagReader('-S= --suffix= --stdout --recursive');

const compressor: Program = (args) => {
  const flags = readCompressor(args);
  const descent = flags.has('-r --recursive') ? {} : undefined;
  const replaced = flags.has('-c -l -t --stdout') ? [] : flags.operands;
  const files = [...uses(flags.operands, 'read', descent), ...uses(replaced, 'write', descent)];
  return { ...usingFiles(flags, files), readOnly: false };
};

const readTar = flagReader('-fCT= --file= --directory= --files-from= --exclude= --create --extract --list');

const tar: Program = ([first, ...rest]) => {
  const flags = readTar(
    first ? [/^[a-z]+$/i.test(first.text) ? literal(`-${first.text}`) : first, ...rest] : [],
  );
  const folders = flags.values('-C --directory');
  const archives = flags.values('-f --file');
  if (!flags.has('-c -r -u --create')) {
    const extracts = flags.has('-x --extract');
    return { files: [...uses(archives, 'read'), ...uses(folders, extracts ? 'write' : 'read')] };
  }
  const skipped = flags.values('--exclude').map(({ text }) => text);
  const members = uses(flags.operands, 'read', { skipFiles: skipped, skipFolders: skipped });
  const isListed = flags.has('-T --files-from') || folders.length > 0;
  return { files: [...uses(archives, 'write'), ...members], unknown: isListed ? 'file' : undefined };
};

export const writers: Map<string, Program> = byName({
  rm: writer('--recursive', { recursive: '-r -R --recursive', destructive: true }),
  'rmdir unlink': writer('', { destructive: true }),
  'shred truncate': writer('-sn= -r< --size= --reference<', { destructive: true }),
  mkdir: writer('-m= --mode='),
  touch: writer('-dtA= -r< --date= --reference<'),
  tee: writer(''),
  'chmod chown chgrp': writer('-RcfvhHLP --recursive --verbose --reference<', {
    recursive: '-R --recursive',
    setting: true,
  }),
  'cp mv ln install': copier,
  'gzip gunzip bzip2 bunzip2 xz unxz': compressor,
  dd,
  tar,
});
