/** The most text that a model gets from one call. */
export const maxTextBytes = 100_000;

/** The longest start of a text that fits, never ending inside a character. */
export function headBytes(text: string, maxBytes: number): string {
  if (text.length * 3 <= maxBytes) return text;
  return text.slice(0, new TextEncoder().encodeInto(text, new Uint8Array(maxBytes)).read);
}

/** Cuts a text so that it fits with a last line that says how much is missing and how to get it. */
export function truncate(text: string, advice: string, maxBytes = maxTextBytes): string {
  if (headBytes(text, maxBytes).length === text.length) return text;
  const notice = (bytes: number): string => `\n[Cut: ${bytes} more bytes are left out. ${advice}]`;
  const total = Buffer.byteLength(text);
  const head = headBytes(text, maxBytes - Buffer.byteLength(notice(total)));
  return head + notice(total - Buffer.byteLength(head));
}
