import { byName, listOf } from '../behaviour.ts';

/**
 * Gives the subcommand that a word stands for, for a program that takes any start of a name that no other shares.
 * `aliases` has the other names of subcommands, and `names` the subcommands that have none.
 */
function abbreviating(
  names: string,
  aliases: Record<string, string> = {},
): (word: string) => string | undefined {
  const own = [...listOf(names), ...Object.values(aliases)].map((name) => [name, name] as const);
  const meanings = new Map([...own, ...byName(aliases)]);
  return (word) => {
    const longer = new Set(
      meanings.entries().flatMap(([name, meant]) => (name.startsWith(word) ? [meant] : [])),
    );
    return meanings.get(word) ?? (longer.size === 1 ? [...longer][0] : undefined);
  };
}

const npmName = abbreviating(
  `access audit cache completion deprecate diff doctor edit explore find-dupes fund get help-search login logout
  outdated pack ping pkg prefix profile prune publish query repo restart root sbom set shrinkwrap star stars start
  stop team token trust undeprecate unpublish unstar whoami`,
  {
    'add-user': 'adduser',
    issues: 'bugs',
    'clean-install ic install-clean isntall-clean': 'ci',
    c: 'config',
    ddp: 'dedupe',
    'dist-tags': 'dist-tag',
    home: 'docs',
    x: 'exec',
    why: 'explain',
    hlep: 'help',
    'create innit': 'init',
    'add i in ins inst insta instal isnt isnta isntal isntall': 'install',
    'cit clean-install-test sit': 'install-ci-test',
    it: 'install-test',
    ln: 'link',
    la: 'll',
    list: 'ls',
    ogr: 'org',
    author: 'owner',
    rb: 'rebuild',
    'run-script rum urn': 'run',
    'find s se': 'search',
    't tst': 'test',
    'r remove rm un unlink': 'uninstall',
    'u udpate up upgrade': 'update',
    verison: 'version',
    'info show v': 'view',
  },
);

/** npm also takes `distTag` for `dist-tag`. */
export const npmSubcommand = (word: string): string | undefined =>
  npmName(word.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`));

export const gemSubcommand = abbreviating(
  `build cert check cleanup contents dependency environment exec fetch help info list lock mirror open outdated owner
  pristine push rdoc rebuild search server sources specification stale uninstall unpack update which yank`,
  { i: 'install', login: 'signin', logout: 'signout' },
);

export const composerSubcommand = abbreviating(
  `about archive audit bump check-platform-reqs config create-project diagnose exec fund global help init licenses list
  outdated reinstall search status suggests validate`,
  {
    home: 'browse',
    'cc clearcache': 'clear-cache',
    why: 'depends',
    dumpautoload: 'dump-autoload',
    i: 'install',
    'why-not': 'prohibits',
    'rm uninstall': 'remove',
    r: 'require',
    run: 'run-script',
    selfupdate: 'self-update',
    info: 'show',
    'u upgrade': 'update',
  },
);
