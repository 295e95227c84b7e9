import { maxTextBytes, truncate } from '../truncate.ts';

const maxRemarkBytes = 10_000;

export function count(amount: number, one: string, many = `${one}s`): string {
  return `${amount} ${amount === 1 ? one : many}`;
}

/** The lines of a result, then each remark that applies, in brackets. A cut takes lines, and no remark. */
export function withRemarks(body: string, ...remarks: (string | false)[]): string {
  const advice = 'Ask for a smaller part.';
  const ending = remarks.flatMap((remark) => (remark ? `[${truncate(remark, advice, maxRemarkBytes)}]` : []));
  const room = maxTextBytes - Buffer.byteLength(['', ...ending].join('\n'));
  return [truncate(body, advice, room), ...ending].filter(Boolean).join('\n');
}

export function hiddenRemark(hidden: number, one = 'file', many?: string): string | false {
  return hidden > 0 && `Left out: ${count(hidden, one, many)} that may not be read without permission.`;
}
