import { statSync } from 'node:fs';
import {
  type Actor,
  type Approval,
  type Effect,
  modeSchema,
  type Rule,
  verdictSchema,
} from '@countersign/protocol';
import { z } from 'zod';
import { type CheckpointOptions, checkpointOptionsSchema } from './checkpoints/checkpoints.ts';
import { CountersignError } from './countersign-error.ts';
import type { StoreOptions } from './store/open-store.ts';
import { type BuiltInOptions, builtInOptions } from './tools/built-in.ts';
import type { Tool } from './tools/tool.ts';
import { locate } from './workspace/location.ts';
import { isInside } from './workspace/paths.ts';

/** A planned call, as a host's hooks see it. */
export interface CallDescription {
  sessionId: string;
  owner: string;
  workspace: string;
  requestedBy?: Actor;
  tool: string;
  input: unknown;
  effects: readonly Effect[];
}

/** Who must say yes. Where this applies, no remembered rule and no session's mode can stand in for them. */
export interface Signers {
  /** How many different people. Defaults to 1. */
  count?: number;
  /** Neither the session's owner nor whoever made the call counts. */
  notRequester?: boolean;
}

/** `console` and pino both fit. */
export interface Logger {
  info(fields: Record<string, unknown>, message: string): void;
  error(fields: Record<string, unknown>, message: string): void;
}

const positive = z.int().positive();

/** The options of the runtime itself that are plain data. */
const settingsSchema = z.object({
  mode: modeSchema.default('default').describe('The mode that sessions start in'),
  unattended: z.boolean().default(false).describe('Deny whatever would ask'),
  outsideReads: verdictSchema.default('ask').describe('The verdict on reading outside the workspace'),
  writableRoots: z
    .array(z.string().min(1))
    .default([])
    .describe('Folders besides the workspace that may be written'),
  disabledTools: z
    .array(z.string())
    .default([])
    .describe('Tools that are off, and that no user can switch on'),
  disabledGuides: z.array(z.string()).default([]).describe('Tools whose guides stay out of the prompt'),
  expireAfterMs: positive.optional().describe('A question that nobody answers in this time becomes a no'),
  leaseMs: positive
    .default(15_000)
    .describe('How long a silent process keeps its calls before another takes over'),
  limits: z
    .strictObject({
      inputBytes: positive.default(16 * 2 ** 20).describe("The size of a call's input as JSON"),
      inputDepth: positive.max(1000).default(64).describe("The nesting of a call's input"),
      dataBytes: positive.default(32 * 2 ** 20).describe("The size of a result's data and images as JSON"),
      openCalls: positive.default(20_000).describe('Calls of one session that wait or run at once'),
    })
    .prefault({}),
  retention: z
    .strictObject({
      eventsMs: positive
        .default(86_400_000)
        .describe('Events to resume from; an older client gets a snapshot'),
      outputsMs: positive.optional().describe('Large inputs and results of ended calls; receipts stay'),
      checkpointsMs: positive.optional().describe('Checkpoints, and the file contents behind diffs and undo'),
    })
    .prefault({}),
});
export type Settings = z.output<typeof settingsSchema>;

export interface Hooks {
  /** Asked about every call, again after every answer. Anything but `true` is a no; a string is its reason. */
  authorize?(call: CallDescription): boolean | string | Promise<boolean | string>;
  signers?: Signers | ((call: CallDescription) => Signers | undefined | Promise<Signers | undefined>);
  /** Fires once a question is on disk, in the process that asked it. */
  onApproval?(approval: Approval, session: { owner: string; workspace: string }): void | Promise<void>;
  logger?: Logger;
}

export interface RuntimeOptions
  extends z.input<typeof settingsSchema>,
    StoreOptions,
    Hooks,
    BuiltInOptions,
    CheckpointOptions {
  /** The folder that sessions work in unless they name their own. */
  workspace: string;
  rules?: readonly Rule[];
  /** The host's own, beside the built-in ones. */
  tools?: readonly Tool[];
}

/** Every option that a file could hold too. */
export const plainOptions = { ...settingsSchema.shape, ...builtInOptions, ...checkpointOptionsSchema.shape };

const hook = z.custom((value) => typeof value === 'function', 'Expected a function').optional();
export const signersSchema = z.strictObject({
  count: positive.optional(),
  notRequester: z.boolean().optional(),
});

/** A misspelt option is an error, because leaving it out could allow more than was meant. */
export const optionsSchema = z.strictObject({
  ...plainOptions,
  workspace: z.string().min(1),
  dataDir: z.string().min(1).optional(),
  rules: z.array(z.unknown()).optional(),
  tools: z.array(z.unknown()).optional(),
  store: hook,
  authorize: hook,
  onApproval: hook,
  signers: z.union([signersSchema, hook]).optional(),
  logger: z.object({ info: hook.unwrap(), error: hook.unwrap() }).optional(),
});

/** The real path of a folder that is fit to be a workspace. */
export function checkWorkspace(path: string, dataDir: string): string {
  const workspace = locate(process.cwd(), path).realPath;
  if (!statSync(workspace, { throwIfNoEntry: false })?.isDirectory()) {
    throw new CountersignError('invalid-options', `The workspace ${path} is not a folder.`);
  }
  if (isInside(workspace, dataDir) || isInside(dataDir, workspace)) {
    throw new CountersignError(
      'invalid-options',
      `The data folder ${dataDir} and the workspace ${workspace} must not lie one inside the other. Choose another dataDir.`,
    );
  }
  return workspace;
}
