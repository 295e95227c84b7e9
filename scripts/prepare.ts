// Builds before a package is packed, which includes an install from a git URL.
import { spawnSync } from 'node:child_process';
import { realpathSync } from 'node:fs';
import { join } from 'node:path';
import { root } from './run.ts';

const { npm_command: command = '', npm_config_local_prefix: project } = process.env;

// npm also runs `prepare` after an install in the checkout itself. That needs no build.
const installsCheckout = !['pack', 'publish'].includes(command) && project && realpathSync(project) === root;

if (!installsCheckout) {
  // These describe the command that is packing, and would misdirect the install that the build may need.
  const inherited = /^npm_config_(dry_run|global|location|prefix|workspaces?|include_workspace_root)$/i;
  const { status } = spawnSync(process.execPath, [join(root, 'scripts/tasks.ts'), 'build'], {
    env: Object.fromEntries(Object.entries(process.env).filter(([name]) => !inherited.test(name))),
    // Standard output belongs to `npm pack`, whose callers read the tarball's name from it.
    stdio: ['ignore', 2, 2],
  });
  process.exitCode = status ?? 1;
}
