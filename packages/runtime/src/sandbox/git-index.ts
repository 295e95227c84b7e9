import { lstatSync } from 'node:fs';
import { join } from 'node:path';
import { realPathOf } from '../workspace/location.ts';
import { runScript } from './run-script.ts';
import type { Confinement, Launch, Sandbox } from './sandbox.ts';

const script = `
set -o pipefail
index=$(git rev-parse --absolute-git-dir)/index && cd "$(git rev-parse --show-toplevel)" || exit 0
inside=()
for path; do [[ $path == "$PWD"/* ]] && inside+=("$path"); done
(( \${#inside[@]} )) && git --literal-pathspecs ls-files -z -- "\${inside[@]}" > /tmp/tracked && [[ -s /tmp/tracked ]] || exit 0
cp -p "$index" /tmp/index && GIT_INDEX_FILE=/tmp/index git update-index --no-split-index -z --skip-worktree --stdin < /tmp/tracked && printf %s "$index"
`;

/**
 * To Git, a tracked file that is hidden has changed: `git status` would be wrong, and `git diff` would fail.
 * This makes, in `folder`, a copy of the index that tells Git not to look at those files.
 */
export async function indexStandIn(
  sandbox: Sandbox,
  { argv: [bash], cwd, env }: Launch,
  confinement: Confinement,
  secrets: string[],
  folder: string,
): Promise<Confinement['standIns']> {
  const launch: Launch = { argv: [bash, '--norc', '-c', script, 'countersign', ...secrets], cwd, env };
  // Git runs what a repository's settings tell it to, so it gets no more than the command will.
  const confined = await sandbox.confine(launch, { ...confinement, tmp: folder, writable: 'tmp' });
  const index = await runScript(confined, { goodCodes: [1, 128] });
  const copy = join(folder, 'index');
  return index && lstatSync(copy).isFile() ? { [realPathOf(index)]: copy } : undefined;
}
