import { homedir } from 'node:os';
import { join } from 'node:path';
import { isSecret, secretFiles, secretFolders } from '../policy/protected.ts';
import { realPathOf } from '../workspace/location.ts';
import { runScript } from './run-script.ts';

/** Beside the files that are secrets anywhere, these hold logins in a home folder. */
const homeFolders = `
  .kube .docker .password-store .terraform.d .config/gh .config/glab-cli .config/op .config/rclone
  .config/git/credentials .local/share/keyrings .Xauthority .mozilla .config/google-chrome .config/chromium
  Library/Keychains Library/Cookies`
  .trim()
  .split(/\s+/);

/** The user's credentials, which no sandboxed command sees. Some of these paths will not exist. */
export function credentialPaths(): string[] {
  const names = [...homeFolders, ...secretFolders, ...secretFiles.filter((name) => !name.includes('*'))];
  const home = realPathOf(homedir());
  return names.map((name) => join(home, name));
}

/** Every secret in the workspace, ignored files included. Installed packages are full of test keys, and are left out. */
export async function workspaceSecrets(workspace: string): Promise<string[]> {
  const { rgPath } = await import('@vscode/ripgrep');
  const globs = [
    ...secretFiles.map((name) => `**/${name}`),
    ...secretFolders.map((name) => `**/${name}/**`),
    '!node_modules',
    '!.git',
  ];
  const flags = ['--no-config', '--files', '--hidden', '--no-ignore', '--no-messages', '--null'];
  // It exits with 1 when it finds nothing, and with 2 when there is a folder that the command cannot read either.
  const listed = await runScript(
    { argv: [rgPath, ...flags, ...globs.map((glob) => `--iglob=${glob}`)], cwd: workspace, env: {} },
    { goodCodes: [1, 2] },
  );
  return listed
    .split('\0')
    .filter(isSecret)
    .map((path) => join(workspace, path));
}
