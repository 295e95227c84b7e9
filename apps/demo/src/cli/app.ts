import { startDemo } from '../start-demo.ts';
import { openBrowser } from './browser.ts';
import { type Flags, optionsOf } from './flags.ts';
import { sandboxLine } from './sandbox-line.ts';
import { closeOnSignal } from './shutdown.ts';

export async function runApp(dir: string | undefined, flags: Flags): Promise<void> {
  if (dir !== undefined && flags.workspace !== undefined)
    throw new Error('Give a folder or --workspace, not both.');
  const workspace = dir ?? flags.workspace;
  const options = await optionsOf(flags);
  const demo = await startDemo({ ...options, workspace, port: flags.port });
  closeOnSignal(demo.close);
  const model =
    demo.model === 'scripted'
      ? 'scripted (set ANTHROPIC_API_KEY or OPENAI_API_KEY for a real one)'
      : demo.model;
  console.log(`Countersign is running. Ctrl+C stops it.

  Open       ${demo.url}
  Workspace  ${demo.workspace}${workspace === undefined ? ' (a scratch copy of the sample project)' : ''}
  Model      ${model}
  Sandbox    ${await sandboxLine(demo.runtime, options.sandbox)}
`);
  if (flags.open && process.stdout.isTTY) await openBrowser(demo.url);
}
