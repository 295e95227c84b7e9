import { hash } from 'node:crypto';
import { z } from 'zod';
import { say } from '../../phrase.ts';
import { defineTool } from '../define-tool.ts';
import { boundedText, purePlan } from './pure-tool.ts';

export const hashTool = defineTool({
  name: 'hash',
  description: 'Hash the UTF-8 bytes of a text.',
  guide: 'Never guess a hash. A last newline is part of the text and changes the result.',
  input: z.strictObject({
    text: boundedText.describe('The text'),
    algorithm: z
      .enum(['sha256', 'sha384', 'sha512', 'sha1', 'md5'])
      .default('sha256')
      .describe('The hash function'),
    encoding: z.enum(['hex', 'base64']).default('hex').describe('How to write the result'),
  }),
  output: z.object({ result: z.string() }),
  sideEffect: 'none',
  plan: (input) =>
    purePlan('hash', say('pack.hash', 'Hash a text with {algorithm}', { algorithm: input.algorithm }), input),
  execute({ input: { text, algorithm, encoding } }) {
    const result = hash(algorithm, text, encoding);
    return { text: result, data: { result } };
  },
});
