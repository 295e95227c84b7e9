import { type Argument, joined, literal } from '../argument.ts';
import { type Behaviour, byName, globbed, type Program, uses } from '../behaviour.ts';
import { flagReader } from '../flags.ts';
import { sourcing } from './wrappers.ts';

const inert: Behaviour = { readOnly: true, inert: true };

/** Bash evaluates the subscript in a variable's name, as in `a[$(...)]`, so an unusual name can run anything. */
const isPlainName = ({ start, known }: Argument): boolean =>
  (known ? /^\w*(\+?=|$)/ : /^\w+\+?=/).test(start);

function assigning(names: readonly Argument[], behaviour: Behaviour): Behaviour {
  if (!names.every(isPlainName)) return { unknown: 'program' };
  const assigns = names.map((name) =>
    name.start.includes('=') ? name : { text: name.text, known: false, start: `${name.text}=` },
  );
  return { ...behaviour, assigns };
}

const declare: Program = (args, name) => {
  const flags = args.filter(({ text }) => /^[-+]/.test(text));
  const names = args.filter((arg) => !flags.includes(arg));
  // An integer's value is evaluated, a reference stands for another variable, and a quoted array is expanded.
  if (flags.some(({ text }) => /[in]/.test(text)) || names.some(({ start }) => /^\w+\+?=\(/.test(start))) {
    return { unknown: 'program' };
  }
  const exports = name === 'export' || flags.some(({ text }) => text.includes('x'));
  return assigning(names, names.length > 0 ? { ...inert, exports } : {});
};

const readRead = flagReader('-ers -adinNptu=');

const read: Program = (args) => {
  const flags = readRead(args);
  return assigning([...flags.operands, ...flags.values('-a')], { readOnly: flags.allKnown, stem: 1 });
};

const printf: Program = (args) => {
  const [first, second] = args[0]?.text === '--' ? args.slice(1) : args;
  // `%n` sets the variable that an argument names.
  if (
    first &&
    (first.known ? /%[^a-zA-Z%]*[hjlLtz]*n/.test(first.text) : second !== undefined || first.splits)
  ) {
    return { unknown: 'program' };
  }
  if (!first?.text.startsWith('-v')) return { readOnly: true, stem: 1, files: globbed(args) };
  return assigning([first.text === '-v' && second ? second : literal(first.text.slice(2))], {});
};

export const fileTest = /^-([bcdefgGhkLNOprsSuwx]|nt|ot|ef)$/;

const test: Program = (args) => {
  const looksUpName = args.some((arg, at) => {
    const name = args[at + 1];
    const mayBeLookUp = arg.known ? arg.text === '-v' : !args[at - 1]?.start.startsWith('-');
    return arg.splits || (mayBeLookUp && name && (!name.known || name.text.includes('[')));
  });
  const files = args.filter((_, at) => fileTest.test(args[at - 1]?.text ?? ''));
  return looksUpName
    ? { unknown: 'program' }
    : { readOnly: true, stem: 1, files: uses(files, 'read'), does: 'test' };
};

/** Options that leave the meaning of later commands as it is. */
const set: Program = (args) =>
  args.length > 0 && args.every(({ text }) => /^([-+][eEuvx]*o?|pipefail|errexit|nounset|xtrace)$/.test(text))
    ? inert
    : { unknown: args.length > 0 ? 'file' : undefined };

export const builtins: Map<string, Program> = byName<Program>({
  'export declare typeset local readonly': declare,
  unset: (args) =>
    assigning(
      args.filter(({ text }) => !/^-[fv]$/.test(text)),
      inert,
    ),
  'exit return break continue shift': () => inert,
  wait: (args) => (args.some(({ text }) => /^-.*p/.test(text)) ? { unknown: 'program' } : inert),
  'test [': test,
  eval: (args) => ({ scripts: [joined(args[0]?.text === '--' ? args.slice(1) : args)], wraps: 'same-shell' }),
  trap: (args) => ({ scripts: args.filter(({ text }) => !text.startsWith('-')).slice(0, 1) }),
  'source .': ([file, ...args]) => (file ? sourcing(file, args) : {}),
  shopt: () => ({ unknown: 'file' }),
  // Each of these can make a later word mean another program, or run text as code.
  'alias hash enable let mapfile readarray getopts compgen complete bind fc jobs': (args) =>
    args.some(({ text }) => !/^-[lpr]$/.test(text)) ? { unknown: 'program' } : {},
  read,
  printf,
  set,
});
