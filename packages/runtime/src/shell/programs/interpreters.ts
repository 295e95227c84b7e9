import { type Argument, literal } from '../argument.ts';
import { byName, type Program, uses } from '../behaviour.ts';
import { flagReader } from '../flags.ts';
import { mentions } from './mentions.ts';
import { withoutLeadingFlags } from './others.ts';

/** It may follow other flags of one letter, as in `-Im`. */
const moduleFlag = /^-[bBdEiIOPqsSuv]*m/;

/** `python -m pip install` is `pip install` to a deny rule. */
function modulesIn(args: readonly Argument[]): Argument[][] {
  const at = args.findIndex(({ text }) => moduleFlag.test(text));
  const attached = args[at]?.text.replace(moduleFlag, '');
  const [module, ...rest] =
    at === -1 ? [] : [...(attached ? [literal(attached)] : []), ...args.slice(at + 1)];
  return module ? [[module, ...rest], ...withoutLeadingFlags([module], rest)] : [];
}

/** Runs code that it is given, so only the same command is similar. */
export const interpreter: Program = (args) => {
  const first = args.find(({ start }) => !start.startsWith('-') || start === '-');
  const isInline = args.some(({ text }) => /^(-[a-zA-Z]*[ceEmpr]|--(eval|print|test)\b)/.test(text));
  const isHidden = first?.known === false || first?.text.startsWith('/dev/fd/');
  return {
    files: mentions(args),
    unknown: isHidden ? 'program' : undefined,
    codeFromInput: !isInline && (!first || /^(-|\/dev\/stdin)$/.test(first.text)) ? 'other' : undefined,
    spellings: modulesIn(args),
    does: 'interpreter',
  };
};

const readPerl = flagReader('-eEIr= -iCFmM?', { inOrder: true });

/** With `-i` it edits its operands in place, and with `-n` or `-p` it reads them, as sed does. */
const lineEditor: Program = (args, name) => {
  const flags = readPerl(args);
  const paths = flags.operands.slice(flags.has('-e -E') ? 0 : 1);
  const files = [
    ...mentions(args),
    ...uses(flags.has('-i -n -p') ? paths : [], 'read'),
    ...uses(flags.has('-i') ? paths : [], 'write'),
  ];
  return { ...interpreter(args, name), files };
};

export const interpreters: Map<string, Program> = byName({
  [`node nodejs tsx ts-node ts-node-esm vite-node babel-node jiti esno zx coffee qjs python pythonw py pypy ipython irb
    jruby php lua luajit Rscript R julia octave java jshell groovy scala kotlin clojure clj bb elixir iex erl escript
    racket guile sbcl ghci runghc runhaskell ocaml tclsh expect osascript pwsh powershell cmd csh tcsh nu xonsh elvish
    gdb lldb vim vi nvim ex ed emacs`]: interpreter,
  'perl ruby': lineEditor,
});
