import type { RuntimeOptions } from '@countersign/runtime';
import { onTestFinished } from 'vitest';
import { type Files, fixture } from '../../../test/support/fixture.ts';
import {
  type AgentOptions,
  createAgent,
  type Scene,
  type Script,
  type ScriptedCall,
  type ScriptRun,
  scriptedModel,
} from './index.ts';

export const write = (path: string): ScriptedCall => ({
  tool: 'write_file',
  input: { path, content: 'text\n' },
});

/** Makes the calls at once, and ends on what the model was told of them. */
export function* calling(...calls: ScriptedCall[]): ScriptRun {
  return (yield { calls }).map(({ text }) => text).join('\n');
}

export const isSubagent = ({ instructions }: Scene): boolean => instructions.includes('You are a subagent');

/** A scripted agent on a real runtime. `scenes` has an entry for each request to the model. */
export async function agentFixture(
  script: Script,
  { wordMs, ...options }: Partial<AgentOptions> & { wordMs?: number } = {},
  runtimeOptions: Partial<RuntimeOptions> & { files?: Files } = {},
) {
  const app = await fixture(runtimeOptions);
  const scenes: Scene[] = [];
  const recording: Script = (scene) => {
    scenes.push(scene);
    return script(scene);
  };
  function start(runtime = app.runtime) {
    const agent = createAgent(runtime, { model: scriptedModel(recording, { wordMs }), ...options });
    onTestFinished(() => agent.close());
    return agent;
  }
  const agent = start();
  const texts = async () => (await app.session.history()).messages.map(({ text }) => text);
  const statuses = async () => (await app.session.history()).calls.map(({ status }) => status);

  /** Runs a whole turn, and gives its last words. */
  async function ask(text: string) {
    await agent.send(app.session, text);
    await agent.settled(app.session);
    return (await texts()).at(-1);
  }
  return { ...app, agent, start, scenes, texts, statuses, ask };
}
