import type { RuntimeOptions } from '@countersign/runtime';
import { expect, test } from 'vitest';
import file from './permissions.cases.json' with { type: 'json' };
import { project } from './permissions-fixture.ts';

type Call = [tool: string, input: unknown];

interface Case extends Pick<RuntimeOptions, 'rules'> {
  why: string;
  options?: Partial<RuntimeOptions>;
  remembered?: Call;
  call: Call;
  verdict: string;
}

test.for(file.cases as Case[])('$why', async ({ options, rules, remembered, call, verdict }) => {
  const { session } = await project({ ...options, rules });
  if (remembered) await session.grant((await session.check(...remembered)).similar, 'session');
  const checked = await session.check(...call);
  expect(checked.verdict, checked.because.text).toBe(verdict);
  expect(checked.because.phrase.key).not.toBe('because.invalid');
});
