import { type AgentOptions, scriptedModel } from '@countersign/agent';
import { CountersignError } from '@countersign/runtime';
import { script } from './script/script.ts';

type Model = Exclude<AgentOptions['model'], string>;
type Choice = Pick<AgentOptions, 'prices' | 'modelSettings'> & { model: Model };

async function realModel(env: NodeJS.ProcessEnv): Promise<Model | undefined> {
  const named = env.COUNTERSIGN_MODEL || undefined;
  if (env.OPENAI_BASE_URL || (env.OPENAI_API_KEY && !env.ANTHROPIC_API_KEY)) {
    const { createOpenAI } = await import('@ai-sdk/openai');
    const openai = createOpenAI({
      apiKey: env.OPENAI_API_KEY || 'none',
      baseURL: env.OPENAI_BASE_URL || undefined,
    });
    // Chat completions are what compatible servers speak.
    return env.OPENAI_BASE_URL ? openai.chat(named ?? 'gpt-5.5') : openai(named ?? 'gpt-5.5');
  }
  if (!env.ANTHROPIC_API_KEY) return undefined;
  const { createAnthropic } = await import('@ai-sdk/anthropic');
  const anthropic = createAnthropic({
    apiKey: env.ANTHROPIC_API_KEY,
    baseURL: env.ANTHROPIC_BASE_URL || undefined,
  });
  return anthropic(named ?? 'claude-sonnet-5-5');
}

function pricesOf(model: Model, given: string | undefined): Choice['prices'] {
  if (!given) return {};
  if (!/^\d+(\.\d+)?(,\d+(\.\d+)?){1,3}$/.test(given)) {
    const form = 'input,output[,cache read[,cache write]] in US dollars for a million tokens, such as 3,15';
    throw new CountersignError('invalid-options', `COUNTERSIGN_PRICE is not valid. Write ${form}.`);
  }
  const [input = 0, output = 0, cacheRead, cacheWrite] = given.split(',').map(Number);
  return { [model.modelId]: { input, output, cacheRead, cacheWrite } };
}

/** A real model if the environment has a key or a URL for one, and the scripted one otherwise. */
export async function chooseModel(env: NodeJS.ProcessEnv): Promise<Choice> {
  const model = env.COUNTERSIGN_MODEL === 'scripted' ? undefined : await realModel(env);
  if (!model)
    return { model: scriptedModel(script, { wordMs: 12 }), prices: { scripted: { input: 0, output: 0 } } };
  return {
    model,
    prices: pricesOf(model, env.COUNTERSIGN_PRICE),
    modelSettings: { providerOptions: { anthropic: { cacheControl: { type: 'ephemeral' } } } },
  };
}
