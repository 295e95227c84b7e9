import type { Scene, ScriptRun } from '@countersign/agent';
import {
  act,
  block,
  call,
  code,
  fileIn,
  linesOf,
  quotedIn,
  reasonOf,
  setback,
  wasAmended,
  wasDenied,
} from './moves.ts';

function contentIn(message: string, path: string): string {
  const quoted = quotedIn(message).find((text) => text !== path);
  const said = /\b(?:saying|says|containing|contains|with(?: the)? (?:text|contents?|words?)):?\s+(.+)/i.exec(
    message,
  )?.[1];
  return quoted ?? said?.replace(path, '').replace(/^'(.*)'\.?$/, '$1') ?? 'Hello, world!';
}

/** The file is somebody's work by now, so the line goes below what it holds. */
function* append(path: string, line: string, otherwise: () => ScriptRun | string): ScriptRun {
  const read = yield* call(`Let me see what is at ${code(path)}.`, 'read_file', { path });
  if (read.failed) {
    const next = otherwise();
    return typeof next === 'string' ? next : yield* next;
  }
  const present = linesOf(read)
    .map((numbered) => numbered.replace(/^\s*\d+\t/, ''))
    .join('\n');
  if (present.includes(line)) return `${code(path)} already says that, so I left it as it is.`;
  const edit = { path, old_string: present, new_string: `${present}\n${line}` };
  const result = yield* present
    ? act('It has text of yours, so I will add to it.', `Add a line to ${path}`, 'edit_file', edit)
    : act('', `Write ${path}`, 'write_file', { path, content: `${line}\n` });
  return result.failed ? setback(result) : `I added my line to ${code(path)}, and kept the rest.`;
}

function* create(path: string, line: string, lead: string): ScriptRun {
  const result = yield* act(lead, `Create ${path}`, 'write_file', { path, content: `${line}\n` });
  if (wasAmended(result)) return `Done, with your change:\n\n${block(result.text)}`;
  if (!result.failed) return `${code(path)} is written. Undo on its card takes that back.`;
  if (!wasDenied(result))
    return /\bread\b/.test(result.text) ? yield* append(path, line, () => setback(result)) : setback(result);
  const wanted = fileIn((reasonOf(result) ?? '').replaceAll(path, ''));
  return wanted
    ? yield* create(wanted, line, `${setback(result)}\n\nI will use that name.`)
    : setback(result);
}

export function createFile({ message, earlier }: Scene): ScriptRun {
  const path = fileIn(message) ?? 'hello.txt';
  const line = contentIn(message, path);
  const write = (): ScriptRun =>
    create(path, line, 'I will write the file. Nothing touches the disk until you allow it.');
  // The runtime refuses to replace a file that the agent has not seen. One that it has seen is the script's to spare.
  const seen = earlier.some(({ input, failed }) => !failed && (input as { path?: string }).path === path);
  return seen ? append(path, line, write) : write();
}

export function* showFile({ message }: Scene): ScriptRun {
  const path = fileIn(message) ?? 'README.md';
  const result = yield* call('', /\.(png|jpe?g|gif|webp)$/i.test(path) ? 'view_image' : 'read_file', {
    path,
  });
  return result.failed ? setback(result) : `This is how ${code(path)} begins:\n\n${block(result.text)}`;
}

export function* search({ message }: Scene): ScriptRun {
  const pattern = quotedIn(message)[0] ?? message.match(/[\p{L}\p{N}_$]+/gu)?.at(-1) ?? 'TODO';
  const result = yield* call('', 'search_codebase', { pattern, literal: true, ignore_case: true, limit: 20 });
  if (result.failed) return setback(result);
  return linesOf(result).length > 0
    ? `I found ${code(pattern)} here:\n\n${block(result.text)}`
    : `No file mentions ${code(pattern)}.`;
}

export function* pin({ message }: Scene): ScriptRun {
  const path = fileIn(message) ?? 'README.md';
  const result = yield* call('', 'pin_context', { path });
  return result.failed ? setback(result) : `${code(path)} is in every prompt now, until you unpin it.`;
}

export function* remember({ message }: Scene): ScriptRun {
  const note =
    message
      .replace(/^.*?\bremember\b( that)?:?/is, '')
      .trim()
      .slice(0, 1000)
      .toWellFormed() || 'Keep changes small.';
  const result = yield* act('', 'Add a note to memory', 'memory_append', { note });
  return result.failed ? setback(result) : 'Noted. Memory is part of every prompt in this workspace.';
}
