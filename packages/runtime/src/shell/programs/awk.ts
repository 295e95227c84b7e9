import { maxScriptLength, type Program, uses } from '../behaviour.ts';
import { flagReader, usingFiles } from '../flags.ts';

const readAwk = flagReader('-Fvi= -f< --field-separator= --assign= --file< --posix --help --version', {
  inOrder: true,
});

const token = /"(?:\\.|[^"\\\n])*"|#[^\n]*|[\w.]+|\|\||\+\+|--|\\\n|[^ \t\r]/sy;
const expression = /(?:\\.|[^/\\\n])*\//y;
/** Words that reach past the input and the output, or that change which files are the input. */
const reachesOut = /^(system|getline|ARGV|SYMTAB|\||@)$/;
const startsExpression = /^([(,{};!~&=?:<>\n+*%^$[-]|\|\||print|printf|return|)$/;
const operand = /^(?!(else|do|in|case|length|exit)$)([\w.]+|\])$/;

/** Whether an awk program only reads its input and prints. In doubt, it does not. */
function onlyPrints(program: string): boolean {
  if (program.length > maxScriptLength) return false;
  let last = '';
  let printing = false;
  let depth = 0;
  for (let at = 0; at < program.length; ) {
    token.lastIndex = at;
    const text = token.exec(program)?.[0];
    at += text?.length ?? 1;
    if (text === undefined || text.startsWith('#') || text === '\\\n') continue;
    if (reachesOut.test(text) || /^\d.*(system|getline)/.test(text) || text === '"') return false;
    if (text === '>' && printing && depth === 0) return false;

    if (text === '/') {
      expression.lastIndex = at;
      const body = expression.exec(program)?.[0] ?? '';
      if (startsExpression.test(last)) {
        // Implementations differ on whether a slash in brackets ends the expression.
        if (body === '' || /\[[^\]]*$/.test(body.replace(/\\./g, ''))) return false;
        at += body.length;
      } else if (!operand.test(last) && (last === ')' ? /["#]/ : /["#()[\];}]/).test(body)) {
        // It may be a division or an expression, and the two readings would disagree about what follows.
        return false;
      }
    } else if (/^\d*printf?$/.test(text)) [printing, depth] = [true, 0];
    else if (text === '(' || text === '[') depth++;
    else if (text === ')' || text === ']') depth--;
    else if (text === ';' || text === '}') printing = false;
    last = text;
  }
  return true;
}

export const awk: Program = (args) => {
  const flags = readAwk(args);
  const fromFile = flags.has('-f --file');
  const [program] = flags.operands;
  const paths = flags.operands.slice(fromFile ? 0 : 1).filter(({ start }) => !/^[a-z_]\w*=/i.test(start));
  const included = flags.values('-i');
  const behaviour = usingFiles(flags, [
    ...uses(paths, 'read'),
    ...uses(included.length > 0 ? paths : [], 'write'),
  ]);
  if (fromFile) return { ...behaviour, readOnly: false, stem: undefined };
  const isKnown =
    flags.allKnown &&
    included.every(({ text }) => text === 'inplace') &&
    (!program || (program.known && onlyPrints(program.text)));
  return isKnown
    ? { ...behaviour, readOnly: behaviour.readOnly && included.length === 0 }
    : { ...behaviour, unknown: 'program' };
};
