import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import which from 'which';
import { CountersignError } from '../../countersign-error.ts';
import { credentialPaths } from '../../sandbox/credentials.ts';
import { commandEnvironment } from '../../sandbox/environment.ts';
import { gitControls } from '../../sandbox/git-controls.ts';
import { indexStandIn } from '../../sandbox/git-index.ts';
import type { Confinement, Launch, Overlay, Sandbox } from '../../sandbox/sandbox.ts';
import { removeScratch } from '../../sandbox/scratch-folder.ts';
import { realPathOf } from '../../workspace/location.ts';
import { statOf } from '../../workspace/read-state.ts';
import type { Execution } from '../tool.ts';
import { type CommandInput, type CommandWork, checkWorkdir } from './command-plan.ts';
import type { CommandSettings } from './options.ts';
import { SessionTasks } from './session-tasks.ts';
import { supervised } from './shell-process.ts';

export type CommandExecution = Execution<CommandInput, CommandWork>;

/** Each hidden file is a mount, and bubblewrap takes 9,000 arguments. */
const maxHidden = 2000;
const maxCheckouts = 200;
/** Every command that may write pays for this search. */
const foldersSearchedForGit = 1000;

/** The command as it would start with no sandbox. */
export function plainLaunch({ input, plan, workspace }: CommandExecution, settings: CommandSettings): Launch {
  const { workdir } = plan.work;
  checkWorkdir(workspace, workdir);
  const env: Launch['env'] = { ...commandEnvironment(process.env, settings.passEnv), PWD: workdir };
  const bash = which.sync(settings.bash, { nothrow: true, path: env.PATH });
  if (!bash) {
    throw new CountersignError(
      'no-bash',
      `Commands need Bash, and ${settings.bash} was not found. The host can name it with the option bash.`,
    );
  }
  return { argv: supervised(bash, input.command), cwd: workdir, env };
}

export interface ConfinedLaunch {
  launch: Launch;
  confinement: Confinement;
  /** To call when the command has ended, or will not start. */
  release(): Promise<void>;
}

/** The command as it starts in the sandbox, with what its verdict lets it touch. */
export async function confinedLaunch(
  execution: CommandExecution,
  sandbox: Sandbox,
  plain: Launch,
  overlay?: Overlay,
): Promise<ConfinedLaunch> {
  const { workspace, writableRoots, dataDir, readOnly, input, signal } = execution;
  const { workdir, hidden, usesGit } = execution.plan.work;
  const { tmp, blank, folder, walk } = SessionTasks.of(execution);
  const listings = await walk.listings(signal, readOnly ? Infinity : foldersSearchedForGit);
  const found = readOnly
    ? listings.flatMap((listing) => listing.secrets.map((path) => realPathOf(path)))
    : [];
  // A link that is named like a secret may lead to a folder or a device, which holds none.
  const secrets = [...new Set([...hidden, ...found.filter((path) => statOf(path)?.isFile())])];
  const checkouts = listings.flatMap(({ path, hasGit }) => (hasGit ? path : [])).slice(0, maxCheckouts);
  if (secrets.length > maxHidden) {
    throw new CountersignError(
      'too-many-secrets',
      `The sandbox would have to hide ${secrets.length} files, and can hide ${maxHidden}. Use the file tools.`,
    );
  }
  const git = readOnly ? undefined : gitControls(checkouts, workspace, workdir, writableRoots);
  const confinement: Confinement = {
    workspace,
    writableRoots,
    tmp,
    blank,
    overlay,
    writable: readOnly ? 'nothing' : 'all',
    network: input.network === true && !overlay,
    locked: [...(git?.paths ?? []), realPathOf(plain.argv[0])],
    hidden: [dataDir, ...credentialPaths(), ...secrets],
  };
  // Otherwise `git status` refreshes the index, which would fail or show as a change.
  const launch = readOnly || overlay ? { ...plain, env: { ...plain.env, GIT_OPTIONAL_LOCKS: '0' } } : plain;
  const needsIndex = usesGit && secrets.length > 0 && sandbox.standIns && !overlay;
  const indexFolder = needsIndex ? mkdtempSync(join(folder, 'index-')) : undefined;
  if (indexFolder)
    confinement.standIns = await indexStandIn(sandbox, launch, confinement, secrets, indexFolder);
  return {
    launch: await sandbox.confine(launch, confinement),
    confinement,
    async release() {
      if (!overlay) git?.restore();
      if (indexFolder) await removeScratch(indexFolder);
    },
  };
}
