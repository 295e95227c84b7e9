import { findSandbox } from './find-sandbox.ts';

export type SandboxStatus =
  { available: true /** "Preview changes" works. */; trials: boolean } | { available: false; reason: string };

/** Tries out this machine's sandbox, so that a host can say at its start how commands will run. */
export async function sandboxStatus({ dataDir }: { dataDir: string }): Promise<SandboxStatus> {
  const found = await findSandbox(dataDir);
  return found.sandbox
    ? { available: true, trials: found.sandbox.overlays }
    : { available: false, reason: found.reason };
}
