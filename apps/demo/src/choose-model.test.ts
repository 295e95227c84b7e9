import { expect, test } from 'vitest';
import { chooseModel } from './choose-model.ts';

test.each([
  [{}, 'scripted'],
  [{ ANTHROPIC_API_KEY: '', OPENAI_API_KEY: '' }, 'scripted'],
  [{ ANTHROPIC_API_KEY: 'key', OPENAI_API_KEY: 'key' }, 'anthropic.messages'],
  [{ OPENAI_API_KEY: 'key' }, 'openai.responses'],
  [{ ANTHROPIC_API_KEY: 'key', OPENAI_BASE_URL: 'http://127.0.0.1:1/v1' }, 'openai.chat'],
  [{ ANTHROPIC_API_KEY: 'key', COUNTERSIGN_MODEL: 'scripted' }, 'scripted'],
])('%j chooses %s', async (env, provider) => {
  expect((await chooseModel(env)).model.provider).toBe(provider);
});

test('a price belongs to the named model, and a bad one is an error', async () => {
  const env = { OPENAI_API_KEY: 'key', COUNTERSIGN_MODEL: 'mine' };
  expect((await chooseModel({ ...env, COUNTERSIGN_PRICE: '3,15,0.3' })).prices).toEqual({
    mine: { input: 3, output: 15, cacheRead: 0.3 },
  });
  await expect(chooseModel({ ...env, COUNTERSIGN_PRICE: '$3' })).rejects.toThrow('COUNTERSIGN_PRICE');
});
