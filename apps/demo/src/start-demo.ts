import { cp, mkdtempDisposable } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type Agent, createAgent } from '@countersign/agent';
import { createRuntime, type Runtime, type RuntimeOptions } from '@countersign/runtime';
import { chooseModel } from './choose-model.ts';
import { type ServedPage, type ServePageOptions, servePage } from './serve-page.ts';

export interface DemoOptions extends Omit<RuntimeOptions, 'workspace'>, Pick<ServePageOptions, 'port'> {
  /** Defaults to a scratch copy of the sample project, which is removed on `close`. */
  workspace?: string;
  /** Chooses the model. Defaults to the environment of the process. */
  env?: NodeJS.ProcessEnv;
}

export interface Demo extends ServedPage {
  runtime: Runtime;
  agent: Agent;
  workspace: string;
  /** The id of the model, which is `scripted` when there is no real one. */
  model: string;
}

/** With no data folder given, what a person allows on the sample is thrown away with it. */
async function copySample(
  scratch: string,
  dataDir = join(scratch, 'data'),
): Promise<{ workspace: string; dataDir: string }> {
  const workspace = join(scratch, 'corner-shop');
  await cp(join(import.meta.dirname, '../sample'), workspace, { recursive: true });
  return { workspace, dataDir };
}

/** Starts the reference app: a runtime, an agent on it, and the page. */
export async function startDemo({
  workspace,
  port,
  env = process.env,
  ...options
}: DemoOptions = {}): Promise<Demo> {
  const choice = await chooseModel(env);
  await using undo = new AsyncDisposableStack();
  const folders =
    workspace === undefined
      ? await copySample(
          undo.use(await mkdtempDisposable(join(tmpdir(), 'countersign-'))).path,
          options.dataDir,
        )
      : { workspace };

  const runtime = await createRuntime({ ...options, ...folders });
  undo.defer(() => runtime.close());
  const agent = createAgent(runtime, { ...choice, logger: options.logger });
  undo.defer(() => agent.close());

  const known = (await runtime.listSessions()).filter((session) => session.workspace === runtime.workspace);
  const { id: sessionId } =
    known.find(({ waiting }) => waiting > 0) ?? known[0] ?? (await runtime.openSession());
  const served = await servePage(runtime, { sessionId, port, handlers: agent.handlers });
  undo.defer(() => served.close());

  const running = undo.move();
  return {
    ...served,
    runtime,
    agent,
    workspace: runtime.workspace,
    model: choice.model.modelId,
    close: () => running.disposeAsync(),
  };
}
