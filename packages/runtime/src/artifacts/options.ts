import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { z } from 'zod';

const fileSchema = z
  .string()
  .transform((path) => resolve(path))
  .refine((path) => statSync(path, { throwIfNoEntry: false })?.isFile(), 'There is no such file');

export const artifactOptionsSchema = z.object({
  artifacts: z
    .strictObject({
      modules: z
        .record(z.string(), fileSchema)
        .default({})
        .describe(
          'By import name: one self-contained ES, CommonJS or UMD file, which may import other offered modules',
        ),
      stylesheets: z
        .record(z.string(), fileSchema)
        .default({})
        .describe('By the name that an artifact imports or links to: a CSS file'),
    })
    .prefault({}),
});

export type ArtifactOptions = z.output<typeof artifactOptionsSchema>;

/** What a host offers to artifacts beside React. */
export type Offer = z.output<typeof artifactOptionsSchema>['artifacts'];
