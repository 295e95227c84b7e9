import { displayPath } from '../workspace/paths.ts';
import { withSlashes } from './path-pattern.ts';

/** Files that hold secrets, at any depth and in any case. `*` stays within one name. */
export const secretFiles: readonly string[] = `
  .env .env.* .envrc .dev.vars .npmrc .yarnrc.yml .pypirc .netrc _netrc .pgpass .my.cnf .htpasswd
  .git-credentials .vault-token .s3cfg .boto .dockercfg .terraformrc credentials.tfrc.json *.tfstate
  id_rsa id_rsa_* id_dsa id_ecdsa id_ecdsa_* id_ed25519 id_ed25519_* ssh_host_*_key
  *.pem *.key *.p8 *.p12 *.pfx *.ppk *.jks *.keystore *.kdbx
  credentials.json .credentials.json application_default_credentials.json service-account*.json
  .docker/config.json .kube/config .cargo/credentials .cargo/credentials.toml .gem/credentials
  .config/gh/hosts.yml .bash_history .zsh_history proc/*/environ`
  .trim()
  .split(/\s+/);

/** Folders in which every file is a secret. */
export const secretFolders: readonly string[] = ['.ssh', '.gnupg', '.aws', '.azure', '.config/gcloud'];

/** Names that look like secrets and are meant to be shared. */
const sharedFiles = ['*.example', '*.sample', '*.template', 'id_*.pub'];

/** Files and folders whose content other tools run, or take their permissions from. */
const executed = `
  .git .husky .githooks .vscode .idea .devcontainer .github/workflows .circleci .claude .cursor .codex .gemini .zed
  .yarn/plugins .yarn/releases .cargo/config .cargo/config.toml .gitlab-ci.yml .gitconfig .gitmodules .mcp.json
  .pre-commit-config.yaml lefthook.yml .lefthook.yml .pnpmfile.cjs .yarnrc .ripgreprc
  .bashrc .bash_profile .bash_login .profile .zshrc .zshenv .zprofile`
  .trim()
  .split(/\s+/);

const anyOf = (names: readonly string[]): string =>
  `(?:${names.map((name) => name.replaceAll('.', '\\.').replaceAll('*', '[^/]*')).join('|')})`;

const extensions = secretFiles.filter((name) => name.startsWith('*.')).map((name) => name.slice('*.'.length));
const names = secretFiles.filter((name) => !name.startsWith('*.'));

// Searches test every file that they meet, so no alternative starts with a wildcard.
const secret = new RegExp(
  `/(?:${anyOf(names)}$|${anyOf(secretFolders)}(?:/|$))|\\.${anyOf(extensions)}$`,
  'i',
);
const shared = new RegExp(`/${anyOf(sharedFiles)}$`, 'i');
const runsCode = new RegExp(`/${anyOf(executed)}(?:/|$)`, 'i');

/** Whether a path, absolute or from the workspace root, names a secret. */
export function isSecret(path: string): boolean {
  const slashed = `/${withSlashes(path)}`;
  return secret.test(slashed) && !shared.test(slashed);
}

/** A quick test that is false for most files, and never for a protected one. Each name needs a slash before it. */
export function mayBeProtected(kind: 'read' | 'write', path: string): boolean {
  const slashed = withSlashes(path);
  return secret.test(slashed) || (kind === 'write' && runsCode.test(slashed));
}

/** Why reading or writing a file is protected, if it is. Folders above the workspace do not count. */
export function protectionOf(
  { kind, path, realPath }: { kind: 'read' | 'write'; path: string; realPath: string },
  workspace: string,
): 'secret' | 'runsCode' | undefined {
  const shown = withSlashes(displayPath(workspace, realPath));
  if (isSecret(shown)) return 'secret';
  if (kind === 'write' && runsCode.test(`/${shown}`)) return 'runsCode';
  return path === realPath ? undefined : protectionOf({ kind, path, realPath: path }, workspace);
}
