import { type Sentence, say } from '../phrase.ts';
import { byName } from './behaviour.ts';

/** What commands do, in plain words, by the key of the phrase. A subcommand follows its program after a colon. */
const table: Record<string, [commands: string, words: string]> = {
  cd: ['cd', 'Changes folder'],
  variable: ['= export declare typeset local readonly unset read', 'Sets a variable'],
  shell: ['set shopt exit return break continue shift wait true false :', 'Steers the shell'],
  print: ['cat tac nl less more bat zcat', 'Prints files'],
  head: ['head', 'Shows the first lines'],
  tail: ['tail', 'Shows the last lines'],
  count: ['wc', 'Counts lines, words or bytes'],
  list: ['ls tree', 'Lists files'],
  find: ['find fd fdfind', 'Finds files, and may act on them'],
  search: ['grep egrep fgrep rg git:grep', 'Searches for text'],
  filter: ['sed awk gawk cut tr paste column fold fmt rev join comm', 'Picks out or reshapes text'],
  sort: ['sort uniq', 'Sorts lines or drops repeats'],
  json: ['jq', 'Queries JSON'],
  compare: ['diff cmp', 'Compares files'],
  inspect: ['stat file du df readlink realpath', 'Shows facts about files'],
  bytes: ['xxd od hexdump strings base64', 'Shows or converts bytes'],
  checksum: ['md5sum sha1sum sha256sum sha512sum shasum md5 cksum', 'Computes checksums'],
  echo: ['echo printf seq basename dirname expr', 'Prints text'],
  system: ['pwd date whoami id uname hostname ps pgrep free uptime nproc', 'Shows facts about the system'],
  which: ['which type', 'Finds where a program is'],
  version: ['version', 'Prints a program’s version'],
  test: ['test', 'Tests a condition'],
  sleep: ['sleep', 'Waits'],
  editInPlace: ['sed:-i', 'Edits files in place'],
  remove: ['rm rmdir unlink shred rimraf git:rm', 'Deletes files'],
  copy: ['cp install dd', 'Copies files'],
  move: ['mv git:mv', 'Moves or renames files'],
  link: ['ln', 'Makes a link'],
  mkdir: ['mkdir', 'Makes folders'],
  touch: ['touch', 'Makes files or updates their times'],
  tee: ['tee', 'Writes its input to files'],
  truncate: ['truncate', 'Cuts files short'],
  permissions: ['chmod chown chgrp', 'Changes who may use files'],
  archive: ['tar zip unzip 7z gzip gunzip bzip2 xz', 'Packs or unpacks files'],
  patch: ['patch git:apply git:am', 'Applies a patch'],
  download: ['curl wget', 'Sends a request over the network'],
  remote: ['ssh scp sftp rsync nc', 'Connects to another machine, or copies files'],
  kill: ['kill killall pkill', 'Stops processes'],
  sudo: ['sudo doas su pkexec', 'Runs a command as another user'],
  xargs: ['xargs parallel', 'Runs a command on each item of its input'],
  shellScript: ['bash sh zsh dash eval source .', 'Runs a shell script'],
  interpreter: ['interpreter', 'Runs a script, which can do anything'],
  script: ['script', 'Runs a program by its path'],
  npx: ['npx bunx uvx', 'Runs a package’s program, and may download it first'],
  projectScript: [
    'npm:run npm:start pnpm:run yarn:run bun:run deno:task',
    'Runs one of the project’s scripts',
  ],
  tests: [
    'npm:test pnpm:test yarn:test bun:test cargo:test go:test pytest jest vitest mocha',
    'Runs the tests',
  ],
  install: [
    'npm:install npm:ci pnpm:install yarn:install bun:install pip:install pip3:install uv:sync uv:add',
    'Installs packages, which may run their own scripts',
  ],
  publish: ['npm:publish pnpm:publish yarn:publish cargo:publish', 'Publishes the package'],
  build: ['make cargo:build cargo:check go:build tsc gcc clang', 'Builds or checks the project'],
  lint: ['eslint prettier biome ruff black mypy cargo:clippy cargo:fmt go:vet', 'Checks or formats the code'],
  containers: ['docker podman docker-compose', 'Works with containers'],
  gitStatus: ['git:status', 'Shows which files have changed'],
  gitDiff: ['git:diff git:show', 'Shows changes'],
  gitLog: ['git:log git:blame git:shortlog git:rev-list', 'Shows the history'],
  gitAdd: ['git:add', 'Stages changes'],
  gitCommit: ['git:commit', 'Makes a commit'],
  gitPush: ['git:push', 'Sends commits to a remote repository'],
  gitFetch: ['git:fetch git:pull git:clone', 'Gets commits from a remote repository'],
  gitSwitch: ['git:checkout git:switch', 'Switches branch, or restores files'],
  gitDiscard: ['git:reset git:restore git:clean', 'Can discard work that is not committed'],
  gitMerge: ['git:merge git:rebase git:cherry-pick git:revert', 'Combines or rewrites commits'],
  gitRefs: ['git:branch git:tag', 'Lists or changes branches and tags'],
  gitStash: ['git:stash', 'Works with changes that are set aside'],
  git: ['git', 'Works with the repository'],
  redirect: ['>', 'Reads or writes a file'],
  unknown: ['?', 'What it does is not known until it runs'],
};

const explanations = byName(
  Object.fromEntries(
    Object.entries(table).map(([key, [commands, words]]) => [commands, say(`part.${key}`, words)]),
  ),
);

export function explanationOf(does: string): Sentence {
  const [program = ''] = does.split(' ');
  return (
    explanations.get(does.replace(' ', ':')) ??
    explanations.get(program) ??
    say('part.program', 'Runs {program}', { program: does.slice(0, 100) })
  );
}
