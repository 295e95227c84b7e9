import { z } from 'zod';
import { diffFileSchema } from './diff.ts';
import { phraseSchema } from './phrase.ts';
import { verdictSchema } from './verdict.ts';

/** One simple command of a shell command line. */
export const commandPartSchema = z.object({
  text: z.string(),
  /** What it does, in plain words. */
  explanation: z.string().optional(),
  phrase: phraseSchema.optional(),
  /** The strictest verdict among the effects of this part. */
  verdict: verdictSchema.optional(),
});
export type CommandPart = z.infer<typeof commandPartSchema>;

export const planStepSchema = z.strictObject({
  step: z.string().min(1).max(1000),
  status: z.enum(['pending', 'in_progress', 'completed']),
});
export type PlanStep = z.infer<typeof planStepSchema>;

/** What the card shows of a plan. */
export const previewSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('diff'), files: z.array(diffFileSchema) }),
  z.object({
    kind: z.literal('command'),
    command: z.string(),
    workdir: z.string(),
    parts: z.array(commandPartSchema),
    sandboxed: z.boolean(),
    network: z.boolean().optional(),
    background: z.boolean().optional(),
  }),
  z.object({ kind: z.literal('site'), url: z.string(), host: z.string(), method: z.string().optional() }),
  z.object({ kind: z.literal('sql'), query: z.string(), database: z.string(), writable: z.boolean() }),
  z.object({
    kind: z.literal('fields'),
    fields: z.record(z.string(), z.unknown()),
    /** What the tool's provider claims about it. Shown, never trusted. */
    hints: z.array(z.string()).optional(),
  }),
  z.object({ kind: z.literal('steps'), steps: z.array(planStepSchema) }),
  z.object({
    kind: z.literal('screen'),
    x: z.number(),
    y: z.number(),
    width: z.number(),
    height: z.number(),
    /** The screen as a data URL. */
    image: z.string().optional(),
  }),
]);
export type Preview = z.infer<typeof previewSchema>;

/** What a command did on a throw-away overlay of the workspace. */
export const trialSchema = z.object({
  id: z.string(),
  output: z.string(),
  exitCode: z.int().nullable(),
  files: z.array(diffFileSchema),
  /** Why these changes cannot be applied in place of a real run, if they cannot. */
  incomplete: z.string().optional(),
});
export type Trial = z.infer<typeof trialSchema>;
