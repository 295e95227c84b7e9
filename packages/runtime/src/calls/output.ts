import { CountersignError, messageOf } from '../countersign-error.ts';
import type { Settings } from '../options.ts';
import { parse } from '../parse.ts';
import type { CheckedDefinition } from '../tools/define-tool.ts';
import type { ToolOutput } from '../tools/tool.ts';
import type { Ending } from './ending.ts';

/** Data as JSON would carry it, so that a repeat of the call gets exactly what the first caller got. */
export function boundData(data: unknown, limits: Settings['limits']): unknown {
  const json = JSON.stringify(data);
  if (json === undefined) return undefined;
  if (json.length > limits.dataBytes) throw new Error(`It is larger than ${limits.dataBytes} bytes.`);
  return JSON.parse(json);
}

/** Validates and bounds what a tool gave back. */
export function acceptOutput(
  tool: CheckedDefinition,
  output: ToolOutput,
  limits: Settings['limits'],
): Ending {
  try {
    const { text, data, images } =
      typeof output === 'string' ? { text: output, data: undefined, images: undefined } : (output ?? {});
    if (typeof text !== 'string') throw new Error('`execute` must return a string or { text, data }.');
    const valid = tool.output ? parse(tool.output, data, 'invalid-output', 'Its data') : data;
    return {
      status: 'done',
      text,
      data: boundData(valid, limits),
      images: boundData(images, limits) as typeof images,
    };
  } catch (error) {
    const message = `${tool.name} ran, but its result cannot be used. ${messageOf(error)}`;
    throw new CountersignError('invalid-output', message);
  }
}
