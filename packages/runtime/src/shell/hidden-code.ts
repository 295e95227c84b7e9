import type { SyntaxNode, Word } from 'unbash';

/** What Bash does at a node inside a word or a test, beyond putting text in its place. */
export interface HiddenCode {
  /** It runs a variable's value as code, or in a way that is not followed. */
  unknown?: boolean;
  /** It evaluates these as arithmetic. */
  evaluates?: (Word | undefined)[];
  /** It sets this variable. */
  sets?: string;
}

export function hiddenCodeIn(node: SyntaxNode): HiddenCode {
  switch (node.type) {
    case 'Word':
      // An array among the arguments of `eval` is expanded, and the parser leaves it whole.
      return { unknown: /^\w+(\[.*\])?\+?=\(/s.test(node.text) };
    case 'Default':
      // Within double quotes or a here-document, single quotes in a default do not stop expansion.
      return { unknown: node.operand.text.includes("'") && /`|\$['({[]/.test(node.operand.text) };
    case 'Slice':
      return { evaluates: [node.offset, node.length] };
    case 'Assignment':
      // With text after an array's `)`, Bash still expands what is inside, and the parser does not look there.
      return {
        evaluates: [node.index],
        unknown: node.value.type === 'Word' && node.value.text.startsWith('('),
      };
    case 'ArrayValue':
      return { unknown: node.elements.some(({ text }) => text.startsWith('[')) };
    case 'FileDescriptorVariable':
      return { sets: node.name };
    case 'Transform':
      return { unknown: node.operand.value === 'P' };
    case 'Unknown':
      return { unknown: true };
    case 'ParameterExpansion':
      return {
        unknown: node.prefix === '!',
        evaluates: /^[@*]$/.test(node.index?.text ?? '') ? [] : [node.index],
        sets: node.operation?.operator.endsWith('=') ? node.parameter : undefined,
      };
    case 'TestUnary':
      return { unknown: node.operator === '-v' && !/^\w+$/.test(node.operand.text) };
    case 'TestBinary':
      return { evaluates: /^-(eq|ne|[lg][te])$/.test(node.operator) ? [node.left, node.right] : [] };
    default:
      return {};
  }
}
