import { type Runtime, type RuntimeOptions, sandboxStatus } from '@countersign/runtime';

const howToGet = 'Install bubblewrap 0.11 or later (apt, dnf or conda-forge), and allow user namespaces.';

/** How commands will run, and how to make that better, for the lines that a command prints at its start. */
export async function sandboxLine(runtime: Runtime, setting: RuntimeOptions['sandbox']): Promise<string> {
  if (setting === 'off') return 'off: commands run with your full access';
  const status = await sandboxStatus(runtime);
  if (status.available && status.trials) return 'on';
  const advice = process.platform === 'linux' ? ` ${howToGet}` : '';
  if (status.available) return `on, without "Preview changes".${advice}`;
  const outcome = setting === 'required' ? 'are refused' : 'run with your full access';
  return `none: ${status.reason}. Commands ${outcome}.${advice}`;
}
