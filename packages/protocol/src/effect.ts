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

/** A command as rules see it. A last `null` stands for words that are not known before it runs. */
const words = z.array(z.string().nullable());

/** One thing that a call would do. Policy judges effects, never tools or their input. */
export const effectSchema = z.discriminatedUnion('kind', [
  z.object({
    kind: z.literal('read'),
    ...location,
    part,
    /** The path is a folder, which is listed or searched. */
    folder: z.boolean().optional(),
    /** A command starts in this folder. */
    workdir: z.boolean().optional(),
  }),
  z.object({
    kind: z.literal('write'),
    ...location,
    part,
    /** The path is an operand of its part's command, so a rule on that command covers the write. */
    operand: z.boolean().optional(),
  }),
  z.object({
    kind: z.literal('run'),
    argv: z.array(z.string()),
    part,
    /** What allow rules are tried on: the command as written, then without harmless wrappers. Defaults to `argv`. */
    forms: z.array(words).optional(),
    /** What deny and ask rules are tried on as well: other spellings, and every command that this one starts. */
    inner: z.array(words).optional(),
    /** The sites that it names, for deny and ask rules. */
    hosts: z.array(z.string()).optional(),
    /** The program and all its flags are in the read-only table. */
    readOnly: z.boolean().optional(),
    /** It concerns only the shell itself, as `cd` does, and needs no rule. */
    inert: z.boolean().optional(),
    /** What cannot be known before it runs. With `size`, there was too much to go through. */
    unknown: z.enum(['syntax', 'program', 'file', 'size']).optional(),
    /** How many leading words of the last form similar commands share. Without it, only the same command is similar. */
    stem: z.int().optional(),
  }),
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
export type EffectOf<Kind extends Effect['kind']> = Extract<Effect, { kind: Kind }>;
