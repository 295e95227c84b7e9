import { literal } from '../argument.ts';
import { byName, type Descent, globbed, type Program, skipping, uses } from '../behaviour.ts';
import { type Flags, flagReader, usingFiles } from '../flags.ts';

const common = '--help --version';

/** Reads each of its operands. */
function reader(notation: string): Program {
  const read = flagReader(`${notation} ${common}`);
  return (args) => {
    const flags = read(args);
    // Systems differ on which flags take a value, and on BSD whatever follows the first operand is a file.
    const operands = new Set(flags.operands);
    const values = args.filter((arg) => !operands.has(arg));
    return usingFiles(flags, [...uses(flags.operands, 'read'), ...uses(values, 'mention')]);
  };
}

/** Reads its first operand, and writes its second. */
function filter(notation: string): Program {
  const read = flagReader(`${notation} ${common}`);
  return (args) => {
    const flags = read(args);
    return usingFiles(flags, [
      ...uses(flags.operands.slice(0, 1), 'read'),
      ...uses(flags.operands.slice(1), 'write'),
    ]);
  };
}

/** Looks into the folders that it is given, or else into the current one. */
function lister(notation: string, descentOf: (flags: Flags) => Descent | undefined): Program {
  const read = flagReader(`${notation} ${common}`);
  return (args) => {
    const flags = read(args);
    return usingFiles(
      flags,
      uses(flags.operands.length > 0 ? flags.operands : [literal('.')], 'read', descentOf(flags)),
    );
  };
}

/** Its operands are not files. */
function printer(notation: string, operand = /^/): Program {
  const read = flagReader(`${notation} ${common}`);
  return (args) => {
    const flags = read(args);
    const behaviour = usingFiles(flags, []);
    const fits = flags.operands.every(({ text }) => operand.test(text));
    return { ...behaviour, unknown: undefined, readOnly: behaviour.readOnly && fits };
  };
}

/** Whatever its arguments are, it only prints. */
const harmless: Program = (args) => ({ readOnly: true, stem: 1, files: globbed(args) });

const readXxd = filter('-abCdeEipru -cglos=');

/** It reads only the first letter of a flag, so `-ps` is `-p`. */
const xxd: Program = (args, name) =>
  readXxd(
    args.map((arg) => (arg.known && /^-[abCdeEipru]/.test(arg.text) ? literal(arg.text.slice(0, 2)) : arg)),
    name,
  );

const readDiff =
  flagReader(`-abBcdeEiNnpqrstTuwyZ# -CUWIFLxS= -X< --brief --recursive --unified? --context? --color?
  --side-by-side --suppress-common-lines --new-file --text --ignore-case --ignore-all-space --ignore-space-change
  --ignore-blank-lines --strip-trailing-cr --report-identical-files --minimal --exclude= --label= --width=
  --from-file< --to-file< ${common}`);

const diff: Program = (args) => {
  const flags = readDiff(args);
  const maxDepth = flags.has('-r --recursive') ? undefined : 1;
  const descent = { ...skipping(flags.values('-x --exclude')), followsLinks: true, maxDepth };
  return usingFiles(
    flags,
    uses([...flags.operands, ...flags.values('--from-file --to-file')], 'read', descent),
  );
};

const readJq =
  flagReader(`-rjacnseSCMR -f --raw-output --join-output --ascii-output --compact-output --null-input
  --slurp --raw-input --exit-status --sort-keys --color-output --monochrome-output --tab --indent= --stream --seq
  --from-file --arg== --argjson== --slurpfile== --rawfile== ${common}`);

const jq: Program = (args) => {
  const flags = readJq(args);
  const fromFile = flags.has('-f --from-file');
  const [filterText] = flags.operands;
  const named = flags.values('--slurpfile --rawfile').filter((_, at) => at % 2 === 1);
  const behaviour = usingFiles(flags, uses([...flags.operands.slice(fromFile ? 0 : 1), ...named], 'read'));
  const loadsModules =
    fromFile || filterText?.known === false || /\b(import|include)\s*["#]/.test(filterText?.text ?? '');
  return loadsModules ? { ...behaviour, readOnly: false, stem: undefined } : behaviour;
};

const readYq = flagReader('-ienNPr -opI= --inplace --in-place --output-format= --input-format=');

/** Several programs have this name, and an expression can load any file, so it is never read-only. */
const yq: Program = (args) => {
  const flags = readYq(args);
  const operands = flags.operands.filter(({ text }, at) => at > 0 || !/^(e|ea|eval|eval-all)$/.test(text));
  const edited = flags.has('-i --inplace --in-place') ? operands.slice(1) : [];
  const files = [...uses(operands, 'mention'), ...uses(operands.slice(1), 'read'), ...uses(edited, 'write')];
  return { ...usingFiles(flags, files), readOnly: false };
};

const levels = (flags: Flags, names: string): number | undefined =>
  Number(flags.values(names).at(-1)?.text) || undefined;

export const readers: Map<string, Program> = byName({
  cat: reader(
    '-AbeEnstTuvl --number --number-nonblank --show-all --show-ends --show-tabs --show-nonprinting --squeeze-blank',
  ),
  head: reader('-qvz# -nc= --lines= --bytes= --quiet --silent --verbose'),
  tail: reader('-qvzfFr# -ncbs= --lines= --bytes= --quiet --silent --verbose --follow? --retry --pid='),
  wc: reader('-clmwL --bytes --chars --lines --words --max-line-length'),
  nl: reader('-p -bdfhilnsvw= --body-numbering= --number-format= --number-width= --number-separator='),
  tac: reader('-br -s= --before --regex --separator='),
  rev: reader(''),
  cut: reader(
    '-nswz -bcdf= --bytes= --characters= --delimiter= --fields= --complement --only-delimited --output-delimiter=',
  ),
  paste: reader('-sz -d= --serial --delimiters='),
  comm: reader('-123iz --check-order --nocheck-order --total --output-delimiter='),
  join: reader('-iz -aejotv12= --ignore-case --header'),
  cmp: reader('-blsxz -in= --silent --quiet --verbose --print-bytes --bytes='),
  column: reader('-tnxeL -csoN= --table --separator= --output-separator='),
  fold: reader('-bs# -w= --spaces --width='),
  fmt: reader('-csu# -wp= --width='),
  'expand unexpand': reader('-ai# -t= --tabs='),
  od: reader('-abcdfilosvx -AjNt= -w? --address-radix= --format= --read-bytes= --skip-bytes='),
  hexdump: reader('-bcCdovx -ens='),
  strings: reader('-afo# -nte= --all --bytes='),
  file: reader('-bhiIkLNs --brief --mime --mime-type --mime-encoding --dereference'),
  stat: reader('-Llnqrsx -cft= --format= --printf= --dereference --terse'),
  readlink: reader('-efmnqsvz --canonicalize --canonicalize-existing --canonicalize-missing'),
  realpath: reader(
    '-eLmPqsz --canonicalize-existing --canonicalize-missing --no-symlinks --relative-to= --relative-base=',
  ),
  'md5sum sha1sum sha224sum sha256sum sha384sum sha512sum b2sum cksum': reader('-btz --binary --text --tag'),
  shasum: reader('-btU -a= --algorithm= --tag'),
  md5: reader('-qr -s='),
  'base64 base32': reader('-dD -wb= -i< -o> --decode --wrap= --input< --output>'),
  'zcat gzcat bzcat xzcat': reader('-fq'),
  'bat batcat': reader('-Anp -lr= --plain --number --language= --line-range= --style= --color='),
  shuf: reader('-rz -n= -o> --head-count= --output>'),
  iconv: reader('-cs -ft= -o> --from-code= --to-code= --output>'),
  'less more': reader('-FNRSXr'),
  sort: reader(`-bcCdfghimMnrRsuVz -ktS= -oT> --output> --temporary-directory> --key= --field-separator= --reverse --unique
    --numeric-sort --general-numeric-sort --human-numeric-sort --version-sort --month-sort --random-sort --stable
    --ignore-case --ignore-leading-blanks --dictionary-order --zero-terminated --check? --buffer-size= --parallel=`),
  uniq: filter(
    '-cdDiuz -fsw= --count --repeated --unique --ignore-case --skip-fields= --skip-chars= --check-chars=',
  ),
  xxd,
  diff,
  jq,
  yq,
  ls: lister(
    `-1aAbBcCdefFgGhHikIlLmnNoOpPqQrRsStTuUvwxX@ --all --almost-all --color? --classify? --directory --human-readable
    --inode --recursive --reverse --size --sort= --time= --time-style= --full-time --group-directories-first
    --dereference --ignore= --hide= --format= --block-size=`,
    (flags) =>
      flags.has('-R --recursive')
        ? { namesOnly: true, followsLinks: flags.has('-L --dereference') }
        : undefined,
  ),
  tree: lister(
    `-aACdDfFghiJlnNpqQrsStuUvxX -LIP= -o> --dirsfirst --filesfirst --noreport --prune --gitignore --du --matchdirs
    --charset= --filelimit= --sort=`,
    (flags) => ({
      namesOnly: true,
      followsLinks: flags.has('-l'),
      maxDepth: levels(flags, '-L'),
      skipFolders: flags.values('-I').flatMap(({ text }) => text.split('|')),
    }),
  ),
  'eza exa lsd': lister('-1aAdFhlRT -L= --all --long --tree --recurse --level=', (flags) =>
    flags.has('-R -T --tree --recurse')
      ? { namesOnly: true, maxDepth: levels(flags, '-L --level') }
      : undefined,
  ),
  du: lister(
    '-aAbchHkLmPsSx -dBt= --all --apparent-size --bytes --total --human-readable --summarize --max-depth= --exclude= --si',
    (flags) =>
      flags.has('-s --summarize')
        ? undefined
        : { namesOnly: true, followsLinks: flags.has('-L'), maxDepth: levels(flags, '-d --max-depth') },
  ),
  'echo true false : pwd sleep basename dirname seq expr tr which type whoami id groups uname nproc uptime tty':
    harmless,
  date: printer('-uRj -dv= -I? -r< --utc --date= --iso-8601? --rfc-3339= --rfc-email', /^\+/),
  hostname: printer('-fsdiI --fqdn --short', /^(?!)/),
  df: printer('-ahHiklmPT -tx= --human-readable --total --output?'),
  free: printer('-bghkmtw --human'),
  // An `e` among BSD-style flags prints the environment of other processes.
  ps: printer(
    '-aAdefFHjlLMTwx -opuUCgGt= --sort= --forest --no-headers --pid= --ppid=',
    /^[acfjlmruvwx\d]+$/,
  ),
  pgrep: printer('-acfilnovx -dPuU= --full --list-name --list-full --count --exact'),
  lsof: printer('-nPt -i? -ps=', /^(tcp|udp)?:\d+$/i),
  'ss netstat': printer('-alnptu46', /^(?!)/),
  'sw_vers lscpu locale': printer('-a'),
});
