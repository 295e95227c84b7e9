import { type Argument, literal } from '../argument.ts';
import { type Behaviour, byName, type Program } from '../behaviour.ts';
import { flagReader } from '../flags.ts';
import { composerSubcommand, gemSubcommand, npmSubcommand } from './abbreviations.ts';
import { interpreter } from './interpreters.ts';
import { mentions } from './mentions.ts';
import { isDestructive, isVerb, withoutLeadingFlags } from './others.ts';
import { npx, wrapper } from './wrappers.ts';

interface Subcommands {
  /** The flags that may come before a subcommand. */
  globals?: string;
  /** The subcommands whose next word is part of what they do, as the script's name is for `npm run`. */
  groups?: RegExp;
  /** The subcommands that start another command. */
  runners?: Record<string, Program>;
  /** The subcommands that run code which they are given. */
  interprets?: RegExp;
  /** The subcommand that a first word stands for, if it has other names. */
  meaning?(word: string): string | undefined;
  /** Whole argument lists that only look. */
  looks?: RegExp;
}

/** What follows `run` is the project's own name for a script, whatever it sounds like. */
const loses = (verbs: readonly Argument[]): boolean =>
  verbs.slice(0, verbs[0]?.text === 'run' ? 1 : undefined).some(isDestructive);

/** A program whose first words say what it does. The patterns are tried on those words, joined by spaces. */
function withSubcommands(table: Subcommands): Program {
  const { globals = '', groups, interprets, meaning, looks } = table;
  const read = flagReader(globals, { inOrder: true });
  const runnerOf = byName(table.runners ?? {});
  return (args, name): Behaviour => {
    const spellings = withoutLeadingFlags([literal(name)], args);
    const verbs: Argument[] = [];
    // Cargo's `+nightly` chooses a toolchain.
    let rest = args.slice(args[0]?.known && /^\+\w/.test(args[0].text) ? 1 : 0);
    let isClear = true;
    let subcommand = '';
    do {
      const flags = read(rest);
      const [verb, ...after] = flags.operands;
      isClear &&= flags.allKnown && isVerb(verb);
      if (!verb) break;
      const meant = verbs.length === 0 && verb.known ? meaning?.(verb.text) : undefined;
      verbs.push(meant && meant !== verb.text ? literal(meant) : verb);
      subcommand = verbs.map(({ text }) => text).join(' ');
      rest = after;
      const head = [literal(name), ...verbs];
      spellings.push([...head, ...rest], ...withoutLeadingFlags(head, rest));
    } while (groups?.test(subcommand));

    const runner = runnerOf.get(subcommand.replaceAll(' ', ':'));
    if (runner) return { ...runner(rest, name), spellings, does: 'npx' };
    if (interprets?.test(subcommand)) return { ...interpreter(rest, name), spellings };
    return {
      files: mentions(args.filter((arg) => !verbs.includes(arg) || !isVerb(arg))),
      stem: isClear && !loses(verbs) ? 1 + args.length - rest.length : undefined,
      readOnly: args.every(({ known }) => known) && looks?.test(args.map(({ text }) => text).join(' ')),
      spellings,
      does: `${name} ${verbs[0]?.text ?? ''}`.trim(),
    };
  };
}

/** A build tool that runs each task that it is given, so a similar command names them all. */
function withTasks(notation: string): Program {
  const read = flagReader(notation);
  return (args, name): Behaviour => {
    const tasks = read(args).operands.filter(({ text }) => !/=|^\d+$/.test(text));
    const last = tasks.at(-1);
    // Other tasks usually follow `clean`, and a rule on `clean *` would cover them.
    const isClear =
      last && last.text !== 'clean' && tasks.every((task) => isVerb(task) && !isDestructive(task));
    const named = new Set<Argument>(tasks.filter(isVerb));
    return {
      files: mentions(args.filter((arg) => !named.has(arg))),
      stem: isClear ? 2 + args.indexOf(last) : undefined,
      spellings: tasks.slice(0, 8).map((task) => [literal(name), ...args.slice(args.indexOf(task))]),
    };
  };
}

const pythonRunner = wrapper(
  `-qmnvU -p= --quiet --verbose --module --frozen --locked --offline --isolated --active --exact --no-sync --no-cache
  --no-project --no-progress --dev --no-dev --only-dev --all-extras --all-groups --all-packages --no-default-groups
  --refresh --upgrade --with= --with-editable= --with-requirements= --extra= --group= --only-group= --no-group=
  --python= --package= --project= --from= --spec= --env-file< --directory=`,
  { wraps: 'runner', enters: '--directory' },
);
const installs = byName({
  'i in add': 'install',
  'un r rm remove': 'uninstall',
  'run-script rum urn': 'run',
  't tst': 'test',
  x: 'exec',
});
const commonGlobals = '-qvy -fp= --quiet --verbose --offline --locked';
const packageGroups = /^(run|config|cache|pkg|global|store|workspaces|pm|create|init)$/;

/** Tools whose first argument is a path or a pattern, and never a subcommand. */
const plain = `tsc tsgo eslint prettier jest mocha ava pytest mypy pyright flake8 pylint black isort rspec rubocop phpunit
  gofmt rustc gcc g++ cc clang clang++ javac shellcheck ctest cloc tokei ldd nm objdump code cursor subl`;

export const subcommands: Map<string, Program> = byName({
  npm: withSubcommands({
    globals:
      '-gsq -wC= --global --silent --quiet --workspaces --if-present --workspace= --prefix= --loglevel=',
    groups: packageGroups,
    runners: { exec: npx },
    meaning: npmSubcommand,
    looks: /^(root|prefix)( -g| --global)?$|^(ls|list)( (--depth[= ]\d+|--all|--json|@?\w[\w./-]*))*$/,
  }),
  'pnpm yarn': withSubcommands({
    globals: '-rsw -CF= --recursive --silent --parallel --workspace-root --filter= --dir= --cwd=',
    groups: new RegExp(`${packageGroups.source}|^workspace( \\S+( run)?)?$`),
    runners: { 'exec dlx': npx },
    interprets: /(^| )(node|tsx|ts-node|zx|foreach)$/,
    meaning: (word) => installs.get(word),
  }),
  bun: withSubcommands({ groups: packageGroups, runners: { x: npx }, interprets: /\.|^(repl|exec)$/ }),
  deno: withSubcommands({ groups: /^task$/, interprets: /\.|^(run|eval|repl|serve)$/ }),
  'uv poetry pipenv pdm hatch rye pipx': withSubcommands({
    globals: '-q -C= --quiet --directory= --project=',
    groups: /^(pip|tool|python|env|cache|self)$/,
    runners: { 'run tool:run': pythonRunner },
    looks: /^pip (list|freeze|show( \w[\w.-]*)+)$/,
  }),
  'conda mamba micromamba': withSubcommands({
    groups: /^env$/,
    runners: { run: wrapper('-np= --name= --prefix= --no-capture-output', { wraps: 'runner' }) },
  }),
  bundle: withSubcommands({ runners: { exec: wrapper('', { wraps: 'runner' }) } }),
  'rails mix dart flutter heroku lein': withSubcommands({
    groups: /^pub$/,
    interprets: /^(run|runner|r|console|c|eval|repl)$|\.(dart|exs)$/,
  }),
  prisma: withSubcommands({ groups: /^(migrate|db)$/ }),
  dotnet: withSubcommands({ groups: /^(tool|nuget|ef( \S+)?)$/, interprets: /^(fsi|script)$/ }),
  direnv: withSubcommands({ runners: { exec: wrapper('', { own: 1 }) } }),
  go: withSubcommands({
    globals: '-C=',
    groups: /^(mod|tool|work)$/,
    interprets: /^run$/,
  }),
  'make gmake ninja rake': withTasks('-CfI= --directory= --file='),
  just: withSubcommands({ globals: '-q -fd= --quiet --justfile=' }),
  'gradle gradlew': withTasks('-DPpx= --tests= --console= --project-dir= --exclude-task='),
  // Maven's flags of several letters, such as `-pl core`, end in the letter that takes the value.
  'mvn mvnw': withTasks('-DPTfsl= --projects= --file= --settings='),
  'pip pip3': withSubcommands({
    globals: '-qv --quiet --verbose',
    groups: /^(config|cache)$/,
    looks: /^((list|freeze)( --format[= ]\w+)?|show( \w[\w.-]*)+)$/,
  }),
  'docker podman docker-compose': withSubcommands({
    globals: '-cHfp= --context= --host= --file= --project-name= --profile= --env-file=',
    groups: /^(compose|container|image|volume|network|system|buildx|context)$/,
    interprets: /(^| )(run|create)$/,
  }),
  'kubectl helm': withSubcommands({
    globals: '-n= --namespace= --context= --kubeconfig=',
    groups: /^(config|rollout|repo)$/,
    interprets: /^run$/,
  }),
  'gh glab aws': withSubcommands({ globals: '-R= --repo= --profile= --region=', groups: /^\S+$/ }),
  // Groups nest to any depth, so only the verbs that look are known to end a subcommand.
  'az gcloud': withSubcommands({
    globals: '--project=',
    groups: /^(?!.*\b(list|show|describe)$)\S+( \S+){0,4}$/,
  }),
  gem: withSubcommands({ globals: commonGlobals, meaning: gemSubcommand }),
  composer: withSubcommands({ globals: commonGlobals, meaning: composerSubcommand }),
  [`cargo rustup swift bazel turbo nx terraform tofu pulumi
    brew apt apt-get dnf yum apk systemctl svn hg`]: withSubcommands({ globals: commonGlobals }),
  [plain]: (args): Behaviour => ({ files: mentions(args), stem: 1 }),
});
