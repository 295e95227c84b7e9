import { type Argument, literal } from '../argument.ts';
import { byName, type Program, skipping, uses } from '../behaviour.ts';
import { flagReader, usingFiles } from '../flags.ts';

const readCompressor = flagReader('-S= --suffix= --stdout --recursive');

const compressor: Program = (args) => {
  const flags = readCompressor(args);
  const descent = flags.has('-r --recursive') ? {} : undefined;
  const replaced = flags.has('-c -l -t --stdout') ? [] : flags.operands;
  const files = [...uses(flags.operands, 'read', descent), ...uses(replaced, 'write', descent)];
  return { ...usingFiles(flags, files), readOnly: false };
};

const readTar =
  flagReader(`-fCT= -X< --file= --directory= --files-from= --exclude= --exclude-from< --create --append
  --update --extract --get --list --dereference`);

const tar: Program = ([first, ...rest]) => {
  const args = first ? [/^[a-z]+$/i.test(first.text) ? literal(`-${first.text}`) : first, ...rest] : [];
  const flags = readTar(args);
  const folders = flags.values('-C --directory');
  const archives = flags.values('-f --file').filter(({ text }) => text !== '-');
  if (!flags.has('-c -r -u --create --append --update')) {
    const extracts = flags.has('-x --extract --get');
    return { files: [...uses(archives, 'read'), ...uses(folders, extracts ? 'write' : 'read')] };
  }
  // `-C` holds for the members after it, and not for the archive.
  const [folder] = folders;
  const firstMemberAt = args.indexOf(flags.operands[0] ?? literal(''));
  const leads =
    folders.length === 1 && folder?.known && readTar(args.slice(0, firstMemberAt)).has('-C --directory');
  const within = (member: Argument): Argument =>
    leads && member.known && !member.text.startsWith('/') ? literal(`${folder.text}/${member.text}`) : member;
  const descent = { ...skipping(flags.values('--exclude')), followsLinks: flags.has('-h --dereference') };
  const isListed = flags.has('-T --files-from') || (folders.length > 0 && !leads);
  return {
    files: [...flags.files, ...uses(archives, 'write'), ...uses(flags.operands.map(within), 'read', descent)],
    unknown: isListed ? 'file' : undefined,
  };
};

const readZip = flagReader('-bnPt= -O> --recurse-paths');

const zip: Program = (args) => {
  // The patterns to leave out or to take come last.
  const patternsAt = args.findIndex(({ text }) => /^(-[xi]|--(exclude|include))$/.test(text));
  const flags = readZip(patternsAt === -1 ? args : args.slice(0, patternsAt));
  const descent = flags.has('-r -R --recurse-paths') ? { followsLinks: !flags.has('-y') } : undefined;
  const [archive, members] = [flags.operands.slice(0, 1), flags.operands.slice(1)];
  return {
    files: [
      ...flags.files,
      ...uses(archive, 'write'),
      ...uses(members, 'read', descent),
      ...uses(flags.has('-m') ? members : [], 'write', descent),
    ],
    unknown: flags.has('-@') ? 'file' : undefined,
  };
};

const readUnzip = flagReader('-P= -d>');

const unzip: Program = (args) => {
  const { files, operands } = readUnzip(args);
  return { files: [...files, ...uses(operands.slice(0, 1), 'read')] };
};

const readSevenZip = flagReader('-imptx? -o>');

const sevenZip: Program = (args) => {
  const { files, operands } = readSevenZip(args);
  const packs = /^[au]$/.test(operands[0]?.text ?? '');
  const members = operands.length > 2 ? operands.slice(2) : [literal('.')];
  const archive = uses(operands.slice(1, 2), packs ? 'write' : 'read');
  return { files: [...files, ...archive, ...uses(packs ? members : [], 'read', {})] };
};

export const archives: Map<string, Program> = byName({
  'gzip gunzip bzip2 bunzip2 xz unxz zstd unzstd': compressor,
  'tar bsdtar': tar,
  '7z 7za 7zz': sevenZip,
  zip,
  unzip,
});
