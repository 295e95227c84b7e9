export function count(amount: number, one: string, many = `${one}s`): string {
  return `${amount} ${amount === 1 ? one : many}`;
}

/** The lines of a result, then each remark that applies, in brackets. */
export function withRemarks(body: string, ...remarks: (string | false)[]): string {
  return [body, ...remarks.map((remark) => remark && `[${remark}]`)].filter(Boolean).join('\n');
}

export function hiddenRemark(hidden: number, one = 'file', many?: string): string | false {
  return hidden > 0 && `Left out: ${count(hidden, one, many)} that may not be read without permission.`;
}
