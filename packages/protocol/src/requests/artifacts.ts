import { z } from 'zod';
import { diffPageSchema, diffQuerySchema } from '../diff.ts';
import { approvers, onlookers, type RequestTable } from './request.ts';

export const artifactKindSchema = z.enum(['html', 'svg', 'jsx', 'tsx', 'mermaid']);
export type ArtifactKind = z.infer<typeof artifactKindSchema>;

/** It names a folder, so it has no dot and no separator. */
export const artifactIdSchema = z
  .string()
  .regex(/^[A-Za-z0-9][\w-]{0,63}$/, 'An id has up to 64 letters, digits, - and _');

const versionSchema = z.int().min(1);

export const artifactSchema = z.object({
  id: z.string(),
  title: z.string(),
  kind: artifactKindSchema,
  /** Oldest first, and never empty. */
  versions: z.array(z.object({ version: versionSchema, createdAt: z.number() })),
});
export type Artifact = z.infer<typeof artifactSchema>;

/** What a preview posts to the page that frames it. The artifact can forge one, so it is only ever shown. */
export type ArtifactSignal =
  | { type: 'countersign-artifact'; event: 'painted' }
  | { type: 'countersign-artifact'; event: 'error'; message: string; line?: number };

const oneVersion = z.strictObject({ id: artifactIdSchema, version: versionSchema });

export const artifactRequests = {
  'artifacts.list': {
    description:
      'List the artifacts that this session made or updated. Each new version sets the state `artifact:<id>`.',
    roles: onlookers,
    input: z.strictObject({}),
    output: z.array(artifactSchema),
  },
  'artifacts.read': {
    description: 'Read the source of one version.',
    roles: onlookers,
    input: oneVersion,
    output: z.object({ content: z.string() }),
  },
  'artifacts.rows': {
    description: 'A page of coloured rows: the source of a version, or its diff from the version `since`.',
    roles: onlookers,
    input: diffQuerySchema.extend({ ...oneVersion.shape, since: versionSchema.optional() }),
    output: diffPageSchema,
  },
  'artifacts.frame': {
    description:
      'Get a path, below the server, at which anyone who has it can load one version for a minute.',
    roles: onlookers,
    input: oneVersion,
    output: z.object({ path: z.string() }),
  },
  'artifacts.restore': {
    description: 'Save the content of an earlier version as the newest one.',
    roles: approvers,
    input: oneVersion,
    output: z.object({ version: versionSchema }),
  },
} as const satisfies RequestTable;
