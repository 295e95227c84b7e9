import { checkWorkspace, optionsSchema, type RuntimeOptions } from './options.ts';
import { parse } from './parse.ts';
import { compileRules } from './policy/rule-set.ts';
import { RuntimeCore } from './runtime-core.ts';
import { defaultDataDir, openStore } from './store/open-store.ts';
import { builtInToolsets } from './tools/built-in.ts';
import { Catalogue } from './tools/catalogue.ts';
import type { Toolset } from './tools/toolset.ts';
import { locate } from './workspace/location.ts';

/** Checks the options and puts the parts of a runtime together. `undo` is given what takes them apart. */
export async function assemble(options: RuntimeOptions, undo: AsyncDisposableStack): Promise<RuntimeCore> {
  const real = (path: string): string => locate(process.cwd(), path).realPath;
  const parsed = parse(optionsSchema, options, 'invalid-options', 'An option');
  const dataDir = real(options.dataDir ?? defaultDataDir());
  const workspace = checkWorkspace(options.workspace, dataDir);
  const settings = {
    ...parsed,
    writableRoots: parsed.writableRoots.map((root) => locate(workspace, root).realPath),
  };
  // Tools are given this very list.
  Object.freeze(settings.writableRoots);
  const hostRuleSet = compileRules(options.rules ?? [], 'host');

  const toolsets = builtInToolsets(parsed);
  const families: Toolset[] = Object.values(toolsets);
  for (const toolset of families) undo.defer(async () => toolset.close?.());
  const tools = new Catalogue();
  tools.add([...families.flatMap((toolset) => toolset.tools), ...(options.tools ?? [])]);
  const store = await openStore({ ...options, dataDir });
  undo.defer(() => store.close());

  const core = new RuntimeCore({
    options,
    settings,
    workspace,
    dataDir,
    hostRuleSet,
    toolsets,
    tools,
    store,
  });
  undo.defer(() => core.diffs.close());
  undo.defer(() => core.checkpoints.close());
  tools.add(core.checkpoints.tools);
  return core;
}
