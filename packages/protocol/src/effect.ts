import { z } from 'zod';

export const sideEffectSchema = z.enum(['none', 'read', 'write', 'external', 'irreversible']);
export type SideEffect = z.infer<typeof sideEffectSchema>;

const location = {
  /** Absolute and normalised, with symlinks as they were written. */
  path: z.string(),
  /** Where it leads once every symlink is followed. */
  realPath: z.string(),
};

/** Which part of a shell command has the effect: an index into the parts of its preview. */
const part = z.int().optional();

/** One thing that a call would do. Policy judges effects, never tools or their input. */
export const effectSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('read'), ...location, part }),
  z.object({ kind: z.literal('write'), ...location, part }),
  z.object({ kind: z.literal('run'), argv: z.array(z.string()), part }),
  z.object({
    kind: z.literal('reach'),
    host: z.string(),
    /** The host is a loopback, private or otherwise internal address. */
    private: z.boolean().optional(),
  }),
  z.object({
    kind: z.literal('custom'),
    name: z.string(),
    /** `none` and `read` only look. Without it, the effect is taken to change something. */
    sideEffect: sideEffectSchema.optional(),
    /** The effect lifts a guard, such as the sandbox, so rules on commands, paths and whole tools do not cover it. */
    escalation: z.boolean().optional(),
    /** No rule or mode allows it and no answer is remembered, but it may be asked in plan mode. */
    alwaysAsk: z.boolean().optional(),
  }),
]);
export type Effect = z.infer<typeof effectSchema>;
