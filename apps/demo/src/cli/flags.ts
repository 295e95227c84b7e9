import { loadConfig, type Mode, type RuntimeOptions } from '@countersign/runtime';

/** What every command takes. */
export interface Flags {
  workspace?: string;
  dataDir?: string;
  config?: string;
  port?: number;
  mode?: Mode;
  unattended?: boolean;
  postgres?: string;
  open: boolean;
}

/** A flag wins over the configuration file. */
export async function optionsOf(flags: Flags): Promise<Omit<RuntimeOptions, 'workspace'>> {
  const { config, dataDir, mode, unattended, postgres: url } = flags;
  // The password in it must not reach the commands that an agent runs.
  delete process.env.COUNTERSIGN_POSTGRES_URL;
  return {
    ...(config !== undefined && (await loadConfig(config))),
    ...(mode && { mode }),
    ...(unattended && { unattended }),
    dataDir,
    store: url ? (await import('@countersign/runtime/postgres')).postgres(url) : undefined,
  };
}

export async function optionsInWorkspace(flags: Flags): Promise<RuntimeOptions> {
  return { ...(await optionsOf(flags)), workspace: flags.workspace ?? process.cwd() };
}
