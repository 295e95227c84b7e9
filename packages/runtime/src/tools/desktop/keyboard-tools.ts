import { z } from 'zod';
import { say } from '../../phrase.ts';
import { defineTool } from '../define-tool.ts';
import type { Tool } from '../tool.ts';
import type { Desktop } from './desktop.ts';
import { parseCombo } from './keys.ts';

const maxCharacters = 2000;

export function keyboardTools(desktop: Desktop): Tool[] {
  const type = defineTool({
    name: 'desktop_type',
    description: 'Type text, literally, into the window that has the focus.',
    guide:
      'Click the field before desktop_type. A new line presses Enter, which may send a form or run a command.',
    sideEffect: 'irreversible',
    input: z.object({
      text: z
        .string()
        .min(1)
        .max(maxCharacters)
        .refine(
          (text) => !/[^\P{Cc}\r\n\t]|\p{Cs}/u.test(text),
          'Of the control characters, only new lines and tabs can be typed. Use desktop_key',
        )
        .describe('Up to 2,000 characters. None has a special meaning'),
    }),
    plan: ({ text }) => ({
      summary: say('desktop.type', 'Type {count} characters', { count: Array.from(text).length }),
      preview: { kind: 'fields', fields: { text } },
    }),
    async execute(execution) {
      await desktop.perform({ kind: 'type', text: execution.input.text.replace(/\r\n?/g, '\n') }, execution);
      return 'Typed the text.';
    },
  });

  const key = defineTool({
    name: 'desktop_key',
    description: 'Press a key or a combination of keys.',
    guide:
      'Give desktop_key names joined by +, such as enter or ctrl+shift+t. ctrl+alt+del, win+l and alt+f4 are blocked.',
    sideEffect: 'irreversible',
    input: z.object({ combo: z.string().min(1).max(100).describe('Modifiers and one key, joined by +') }),
    plan(input) {
      const keys = parseCombo(input.combo);
      const combo = keys.map(({ name }) => name).join('+');
      return {
        summary: say('desktop.key', 'Press {combo}', { combo }),
        preview: { kind: 'fields', fields: { combo } },
        work: keys,
      };
    },
    async execute(execution) {
      await desktop.perform({ kind: 'press', keys: execution.plan.work }, execution);
      return `Pressed ${execution.input.combo}.`;
    },
  });

  return [type, key];
}
