import { z } from 'zod';
import { CountersignError } from '../../countersign-error.ts';
import { say } from '../../phrase.ts';
import { notAFile, readBytes } from '../../workspace/read-state.ts';
import { defineTool } from '../define-tool.ts';
import { imageTypeOf } from './image-type.ts';
import { markSeen, stampOf } from './seen.ts';
import { pathSchema, planReading, statTarget } from './target.ts';

export const viewImageTool = defineTool({
  name: 'view_image',
  description: 'Look at a PNG, JPEG, GIF or WebP image of up to 20 MB.',
  guide: 'Use view_image for screenshots and pictures. An SVG is text: use read_file.',
  sideEffect: 'read',
  input: z.strictObject({ path: pathSchema }),
  output: z.object({ path: z.string(), mediaType: z.string(), bytes: z.int() }),
  plan: ({ path }, context) =>
    planReading(context, path, (path) => say('file.view', 'View {path}', { path })),
  async execute(execution) {
    const target = execution.plan.work;
    const stats = statTarget(target);
    if (!stats.isFile()) throw notAFile(target.name, stats);
    const bytes = await readBytes(target.realPath, stats);
    const mediaType = imageTypeOf(bytes);
    if (!mediaType) {
      throw new CountersignError(
        'not-an-image',
        `${target.name} is not a PNG, JPEG, GIF or WebP image. For text, use read_file.`,
      );
    }
    markSeen(execution, target.realPath, stampOf(stats));
    return {
      text: `${target.name} (${mediaType}, ${bytes.length} bytes)`,
      data: { path: target.name, mediaType, bytes: bytes.length },
      images: [{ mediaType, data: bytes.toString('base64') }],
    };
  },
});
