import type { Redirection } from 'unbash';
import { type Argument, argumentsOf, literal, supplied, wholeValueOf } from './argument.ts';
import type { FileUse } from './behaviour.ts';

/** The files that a redirection reads and writes. Copying or closing a descriptor is neither. */
export function filesOf(redirection: Redirection): FileUse[] {
  if (redirection.type !== 'Redirect' || !redirection.target) return [];
  const { operator, target } = redirection;
  return argumentsOf(target).flatMap((file) => {
    if (operator.endsWith('&') && file.known && /^(\d+-?|-)$/.test(file.text)) return [];
    const accesses =
      operator === '<>'
        ? (['read', 'write'] as const)
        : ([operator.startsWith('<') ? 'read' : 'write'] as const);
    return accesses.map((access) => ({ file, access, redirected: true }));
  });
}

/** What a redirection puts on standard input, if anything. */
export function inputOf(redirection: Redirection): Argument | undefined {
  if (redirection.type === 'HereString') return redirection.target && wholeValueOf(redirection.target);
  if (redirection.type === 'Redirect')
    return redirection.operator.startsWith('<') ? supplied('<') : undefined;
  const { body, delimiter } = redirection;
  if (body.parts?.some(({ type }) => type !== 'Literal'))
    return { ...supplied(body.text), outline: body.text };
  const text = redirection.operator === '<<-' ? body.text.replace(/^\t+/gm, '') : body.text;
  return literal(delimiter?.quoted ? text : text.replace(/\\([$`\\])|\\\n/g, '$1'));
}

/** `/dev/stdout` counts as no file, so it must not be made to stand for one that is only open for reading, or the reverse. */
export function turnsStreamRound(redirection: Redirection): boolean {
  if (redirection.type !== 'Redirect') return false;
  const { operator, descriptor, target } = redirection;
  const isInput = operator.startsWith('<');
  const stream = descriptor?.type === 'FileDescriptor' ? descriptor.value : isInput ? 0 : 1;
  if (operator.endsWith('&') && /^\d+-?$/.test(target?.value ?? ''))
    return stream === 0 || !/^[12]$/.test(target?.value ?? '');
  return stream === 63 || (isInput ? stream === 1 || stream === 2 : stream === 0);
}

export function writesNoFile(redirection: Redirection): boolean {
  return filesOf(redirection).every(({ file, access }) => access === 'read' || file.text === '/dev/null');
}

/** Whether it is `2>/dev/null`, which leaves the input and the output of a command as they are. */
export function discardsErrors(redirection: Redirection): boolean {
  if (redirection.type !== 'Redirect' || redirection.descriptor?.type !== 'FileDescriptor') return false;
  return redirection.descriptor.value === 2 && redirection.target?.text === '/dev/null';
}
