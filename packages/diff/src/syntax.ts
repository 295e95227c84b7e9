/** The kinds of syntax that get a colour. A row's `colours` name one by its position here. */
export const syntaxKinds = [
  'plain',
  'comment',
  'keyword',
  'string',
  'constant',
  'function',
  'type',
  'tag',
] as const;
export type SyntaxKind = (typeof syntaxKinds)[number];
