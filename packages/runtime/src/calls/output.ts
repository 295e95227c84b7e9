import { imageSchema } from '@countersign/protocol';
import { CountersignError, messageOf } from '../countersign-error.ts';
import { copyJson } from '../json.ts';
import type { Settings } from '../options.ts';
import { parse } from '../parse.ts';
import type { CheckedDefinition } from '../tools/define-tool.ts';
import type { ToolOutput } from '../tools/tool.ts';
import type { Ending } from './ending.ts';

const imagesSchema = imageSchema.array();

/** Validates and bounds what a tool gave back. It is kept as JSON, so a repeat of the call gets just the same. */
export function acceptOutput(
  tool: CheckedDefinition,
  output: ToolOutput,
  { dataBytes }: Settings['limits'],
): Ending {
  try {
    const { text, data, images } =
      typeof output === 'string' ? { text: output, data: undefined, images: undefined } : (output ?? {});
    if (typeof text !== 'string') throw new Error('`execute` must return a string or { text, data }.');
    const valid = tool.output ? parse(tool.output, data, 'invalid-output', 'Its data') : data;
    const what = 'Its list of images';
    return {
      status: 'done',
      text,
      data: copyJson(valid, 'Its data', dataBytes),
      images: images && copyJson(parse(imagesSchema, images, 'invalid-output', what), what, dataBytes),
    };
  } catch (error) {
    const message = `${tool.name} ran, but its result cannot be used. ${messageOf(error)}`;
    throw new CountersignError('invalid-output', message);
  }
}
