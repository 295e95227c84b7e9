import { z } from 'zod';
import { CountersignError } from '../../countersign-error.ts';
import { type Sentence, say } from '../../phrase.ts';
import { defineTool } from '../define-tool.ts';
import type { Plan, Tool, ToolContext } from '../tool.ts';
import type { Desktop } from './desktop.ts';
import type { Action, Point } from './driver.ts';

const pixelsPerNotch = 120;

const pointSchema = z.object({
  x: z.int().min(0).describe('Pixels from the left edge of a screenshot'),
  y: z.int().min(0).describe('Pixels from the top edge of a screenshot'),
});

const clickSummaries = {
  left: ['desktop.click', 'Click at {x}, {y}'],
  middle: ['desktop.middle-click', 'Middle-click at {x}, {y}'],
  right: ['desktop.right-click', 'Right-click at {x}, {y}'],
} as const;

export function pointerTools(desktop: Desktop): Tool[] {
  async function plan(name: string, summary: Sentence, at: Point, context: ToolContext): Promise<Plan> {
    const { width, height } = await desktop.driver.size();
    if (at.x >= width || at.y >= height) {
      throw new CountersignError(
        'off-screen',
        `${at.x}, ${at.y} is outside the screen of ${width} by ${height}. Take a screenshot, and use its pixels.`,
      );
    }
    // Only a card needs the picture, and after an answer it has been seen.
    const shown = !context.asked && !context.allows({ kind: 'custom', name });
    const image = shown
      ? `data:image/jpeg;base64,${(await desktop.driver.capture('jpeg')).toString('base64')}`
      : undefined;
    return {
      summary,
      preview: { kind: 'screen', ...at, width, height, image },
      boundTo: `${width}x${height}`,
    };
  }

  function pointerTool<Input extends Point>(
    about: { name: string; description: string; guide: string; input: z.ZodType<Input> },
    describe: (input: Input, at: Point) => [Sentence, Action],
  ): Tool {
    const pointOf = ({ x, y }: Point): Point => ({ x, y });
    return defineTool({
      ...about,
      sideEffect: 'irreversible',
      plan: (input, context) => plan(about.name, describe(input, pointOf(input))[0], pointOf(input), context),
      async execute(execution) {
        const [summary, action] = describe(execution.input, pointOf(execution.input));
        await desktop.perform(action, execution);
        return `Done: ${summary.text}.`;
      },
    });
  }

  return [
    pointerTool(
      {
        name: 'desktop_click',
        description: 'Click a point on the screen.',
        guide:
          'Take a screenshot before desktop_click, aim at the middle of the target, and look again afterwards.',
        input: pointSchema.extend({
          button: z.enum(['left', 'middle', 'right']).default('left').describe('The mouse button'),
        }),
      },
      ({ button }, at) => {
        const [key, template] = clickSummaries[button];
        return [say(key, template, { ...at }), { kind: 'click', at, button, times: 1 }];
      },
    ),
    pointerTool(
      {
        name: 'desktop_double_click',
        description: 'Double-click a point on the screen.',
        guide:
          'Use desktop_double_click to open an item or select a word. Two single clicks are too far apart.',
        input: pointSchema,
      },
      (_, at) => [
        say('desktop.double-click', 'Double-click at {x}, {y}', { ...at }),
        { kind: 'click', at, button: 'left', times: 2 },
      ],
    ),
    pointerTool(
      {
        name: 'desktop_move',
        description: 'Move the pointer to a point on the screen.',
        guide: 'Use desktop_move only to hover. A click moves the pointer by itself.',
        input: pointSchema,
      },
      (_, at) => [say('desktop.move', 'Move the pointer to {x}, {y}', { ...at }), { kind: 'move', at }],
    ),
    pointerTool(
      {
        name: 'desktop_scroll',
        description: 'Turn the mouse wheel over a point on the screen.',
        guide: 'For desktop_scroll, point at the pane that should move. A deltaY of 360 is about nine lines.',
        input: pointSchema.extend({
          deltaY: z
            .number()
            .min(-12_000)
            .max(12_000)
            .refine((delta) => delta !== 0, 'Scrolling by 0 does nothing')
            .describe('Positive is down. 120 is one notch of the wheel, which is also the least'),
        }),
      },
      ({ deltaY }, at) => {
        const notches = Math.max(1, Math.round(Math.abs(deltaY) / pixelsPerNotch));
        const summary =
          deltaY > 0
            ? say('desktop.scroll-down', 'Scroll down by {notches} at {x}, {y}', { ...at, notches })
            : say('desktop.scroll-up', 'Scroll up by {notches} at {x}, {y}', { ...at, notches });
        return [summary, { kind: 'scroll', at, notches: notches * Math.sign(deltaY) }];
      },
    ),
  ];
}
