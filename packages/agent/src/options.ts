import type { Logger } from '@countersign/runtime';
import type { LanguageModel, streamText } from 'ai';
import { z } from 'zod';

export type ModelSettings = Pick<
  Parameters<typeof streamText>[0],
  'maxOutputTokens' | 'maxRetries' | 'temperature' | 'reasoning' | 'providerOptions' | 'headers' | 'timeout'
>;

const modelSchema = z.custom<LanguageModel>(
  (value) => typeof value === 'string' || (value instanceof Object && 'doStream' in value),
  'Expected a language model of the AI SDK',
);

const dollars = z.number().min(0);

/** US dollars for a million tokens. Cached tokens cost as much as other input unless they are priced. */
const priceSchema = z.strictObject({
  input: dollars,
  output: dollars,
  cacheRead: dollars.optional(),
  cacheWrite: dollars.optional(),
});
export type Price = z.infer<typeof priceSchema>;

const subagentSchema = z.strictObject({
  /** Tells the agent when to use it. */
  description: z.string(),
  instructions: z.string(),
  /** It may only look, as in plan mode. */
  readOnly: z.boolean().optional(),
  /** The only tools that it gets. */
  tools: z.array(z.string()).optional(),
  model: modelSchema.optional(),
});
export type SubagentDefinition = z.infer<typeof subagentSchema>;

const positive = z.int().positive();

export const agentOptionsSchema = z.strictObject({
  model: modelSchema,
  /** Added to the prompt, after the agent's own instructions. */
  instructions: z.string().optional(),
  /** Tool calls in one turn, and in one run of a subagent. */
  maxCalls: positive.default(20),
  /** Requests to the model in one turn. */
  maxRounds: positive.optional(),
  /** How many characters of tool results a prompt holds. The oldest are left out first. */
  maxResultChars: positive.default(400_000),
  /** By model id. */
  prices: z.record(z.string(), priceSchema).default({}),
  /** By name, beside `explorer`, `review` and `general`. */
  subagents: z.record(z.string().regex(/^[\w-]{1,40}$/), subagentSchema).default({}),
  /** Passed to the AI SDK with every request. */
  modelSettings: z.custom<ModelSettings>((value) => value instanceof Object).default({}),
  logger: z.custom<Logger>((value) => value instanceof Object).optional(),
});
export type AgentOptions = z.input<typeof agentOptionsSchema>;
export type Settings = z.output<typeof agentOptionsSchema>;

/** A model that is named by a string goes through the AI SDK's default provider. */
export function describeModel(model: LanguageModel): { provider: string; id: string } {
  return typeof model === 'string'
    ? { provider: 'default', id: model }
    : { provider: model.provider, id: model.modelId };
}
