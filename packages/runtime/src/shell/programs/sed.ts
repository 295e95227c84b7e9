import { literal } from '../argument.ts';
import { type Behaviour, type FileUse, maxScriptLength, type Program, uses } from '../behaviour.ts';
import { flagReader, usingFiles } from '../flags.ts';

const readSed =
  flagReader(`-nErsuza -e= -f< -iI? --quiet --silent --regexp-extended --separate --unbuffered --null-data
  --posix --debug --sandbox --expression= --file< --in-place? --follow-symlinks --help --version`);

/** The files that a sed script reads and writes. Undefined if it runs commands, or cannot be read. */
function filesOf(script: string): FileUse[] | undefined {
  if (script.length > maxScriptLength) return undefined;
  const files: FileUse[] = [];
  let at = 0;

  function eat(expression: RegExp): string | undefined {
    expression.lastIndex = at;
    const [text] = expression.exec(script) ?? [];
    at += text?.length ?? 0;
    return text;
  }

  function eatDelimited(delimiter: string | undefined, isExpression: boolean): boolean {
    while (at < script.length && script[at] !== '\n') {
      // Inside brackets the delimiter is an ordinary character.
      if (isExpression && delimiter !== '[' && script[at] === '[') {
        if (!eat(/\[\^?\]?(?:\[:\w+:\]|\[(?![:.=])|[^\][\n])*\]/y)) return false;
      } else if (script[at++] === delimiter) return true;
      else if (script[at - 1] === '\\') at++;
    }
    return false;
  }

  function eatAddress(): boolean {
    const opening = eat(/\/|\\./y);
    if (opening && !eatDelimited(opening.at(-1), true)) return false;
    eat(opening ? /[IM]*[ \t]*/y : /(?:\$|[+~]?\d+(?:~\d+)?)?[ \t]*/y);
    return true;
  }

  function eatFile(access: 'read' | 'write'): void {
    files.push({ file: literal(eat(/[^\n]*/y)?.trimStart() ?? ''), access, redirected: true });
  }

  for (eat(/[\s;]*/y); at < script.length; eat(/[\s;]*/y)) {
    if (!eatAddress() || (eat(/,[ \t]*/y) && !eatAddress())) return undefined;
    eat(/[! \t]*/y);
    if (eat(/[rR]/y)) eatFile('read');
    else if (eat(/[wW]/y)) eatFile('write');
    else if (eat(/[sy][^\n\\]/y)) {
      const [command, delimiter] = script.slice(at - 2, at);
      if (!eatDelimited(delimiter, command === 's') || !eatDelimited(delimiter, false)) return undefined;
      if (eat(/[gpiImMe\d \t]*/y)?.includes('e')) return undefined;
      if (eat(/w/y)) eatFile('write');
    } else if (
      !eat(/[{}=dDgGhHnNpPxzF]|[lqQ][ \t]*\d*|#[^\n]*|[:btT][ \t]*[\w.-]*|[aic](?:\\.|[^\n\\])*/sy)
    ) {
      return undefined;
    }
  }
  return files;
}

export const sed: Program = (args) => {
  // BSD takes the backup suffix as an argument of its own: `sed -i '' ...` or `sed -i .bak ...`.
  const suffixAt = args.findIndex(
    ({ text }, at) => /^(\.\w+)?$/.test(text) && /^-[nErsuza]*[iI]$/.test(args[at - 1]?.text ?? ''),
  );
  const flags = readSed(args.filter((_, at) => at !== suffixAt));
  const hasScript = flags.has('-e --expression -f --file');
  const scripts = hasScript ? flags.values('-e --expression') : flags.operands.slice(0, 1);
  const paths = flags.operands.slice(hasScript ? 0 : 1);
  // For GNU that same argument is a file, if the script is given by a flag.
  const suffix = args[suffixAt];
  if (hasScript && suffix?.text) paths.push(suffix);
  // And the script is then a file, which `-n` would empty.
  if (suffix && flags.has('-n --quiet --silent')) paths.push(...scripts);

  const inPlace = flags.has('-i -I --in-place');
  const own = filesOf(scripts.map(({ text }) => text).join('\n'));
  const operands = [...uses(paths, 'read'), ...uses(inPlace ? paths : [], 'write')];
  const behaviour: Behaviour = usingFiles(flags, [...operands, ...(own ?? [])]);
  if (!own || flags.has('-f --file') || scripts.some(({ known }) => !known))
    return { ...behaviour, unknown: 'program' };
  if (!inPlace) return behaviour;
  const backsUpElsewhere = flags.values('-i -I --in-place').some(({ text }) => /[/*]/.test(text));
  return {
    ...behaviour,
    readOnly: false,
    does: 'sed -i',
    stem: /^-(-in-place|[a-zA-Z]*i)/.test(args[0]?.text ?? '') ? 2 : 1,
    unknown: backsUpElsewhere ? 'file' : behaviour.unknown,
  };
};
