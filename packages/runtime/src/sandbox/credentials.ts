import { homedir } from 'node:os';
import { join } from 'node:path';
import { secretFiles, secretFolders } from '../policy/protected.ts';
import { realPathOf } from '../workspace/location.ts';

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
