import { Script } from 'node:vm';
import { parse } from '@babel/parser';
import { transform } from 'sucrase';
import { CountersignError, messageOf } from '../countersign-error.ts';

export function compileError(message: string, source: string, line?: number): CountersignError {
  const excerpt = line && source.split('\n')[line - 1]?.trim().slice(0, 200);
  const place = line ? `Line ${line}: ` : '';
  return new CountersignError('compile-error', place + message + (excerpt ? `\n  ${excerpt}` : ''));
}

/** To CommonJS. Every line stays where it was, so that an error in the browser names a line of the source. */
export function toCommonJs(source: string): string {
  return transform(source, {
    transforms: ['typescript', 'jsx', 'imports'],
    jsxRuntime: 'automatic',
    production: true,
    disableESTransforms: true,
  }).code;
}

/** A new version is checked, and a moment later shown. */
let last: { key: string; code: string } | undefined;

/** Checks and transforms a React artifact. It never resolves an import, and never runs anything. */
export function compileScript(source: string, offered: string[]): string {
  const key = JSON.stringify([offered, source]);
  if (last?.key === key) return last.code;
  try {
    assertRunnable(source, offered);
    const code = toCommonJs(source);
    new Script(`(function () {${code}\n})`, { filename: 'artifact' });
    last = { key, code };
    return code;
  } catch (error) {
    if (error instanceof CountersignError) throw error;
    const { loc, stack } = error as Error & { loc?: { line: number } };
    const line = loc?.line ?? Number(/^artifact:(\d+)/.exec(stack ?? '')?.[1]);
    throw compileError(messageOf(error).replace(/ \(\d+:\d+\)$/, ''), source, line);
  }
}

/** Sucrase lets mistakes such as a wrong closing tag through, so a strict parser reads the source first. */
function assertRunnable(source: string, offered: string[]): void {
  const { body } = parse(source, { sourceType: 'module', plugins: ['typescript', 'jsx'] }).program;
  let shows = false;
  for (const statement of body) {
    if (statement.type === 'ExportDefaultDeclaration') shows = true;
    if (statement.type === 'ExportNamedDeclaration') {
      shows ||= statement.specifiers.some(
        ({ exported }) => 'name' in exported && exported.name === 'default',
      );
    }
    if (!('source' in statement) || !statement.source) continue;
    if ('importKind' in statement && statement.importKind === 'type') continue;
    const name = statement.source.value;
    if (!offered.includes(name)) {
      throw compileError(
        `"${name}" cannot be imported. These can: ${offered.join(', ')}.`,
        source,
        statement.loc?.start.line,
      );
    }
    // It mounts itself.
    if (name === 'react-dom/client') shows = true;
  }
  if (!shows)
    throw compileError('There is nothing to show. Add `export default` to the main component.', source);
}
