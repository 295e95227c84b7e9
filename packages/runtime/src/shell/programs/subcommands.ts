import { literal } from '../argument.ts';
import { type Behaviour, byName, type Program } from '../behaviour.ts';
import { flagReader } from '../flags.ts';
import { interpreter, isDestructive, isVerb, mentions, withoutLeadingFlags } from './others.ts';
import { npx, wrapper } from './wrappers.ts';

interface Subcommands {
  /** The flags that may come before the subcommand. */
  globals?: string;
  /** The subcommands whose next word is part of what they do, as the script's name is for `npm run`. */
  groups?: RegExp;
  /** The subcommands that start another command. */
  runners?: Record<string, Program>;
  /** The subcommands that run code which they are given. */
  interprets?: RegExp;
  /** Other names of subcommands. */
  aliases?: Record<string, string>;
  /** Whole argument lists that only look. */
  looks?: RegExp;
}

/** A program whose first words say what it does. */
function withSubcommands({
  globals = '',
  groups,
  runners = {},
  interprets,
  aliases = {},
  looks,
}: Subcommands): Program {
  const read = flagReader(globals, { inOrder: true });
  const [runnerOf, aliasOf] = [byName(runners), byName(aliases)];
  return (args, name): Behaviour => {
    const flags = read(args);
    const [first, ...rest] = flags.operands;
    const spellings = withoutLeadingFlags([literal(name)], args);
    if (!first) return { files: mentions(args) };
    const subcommand = aliasOf.get(first.text) ?? first.text;
    const head = [literal(name), first.known ? literal(subcommand) : first];
    spellings.push([...head, ...rest], ...withoutLeadingFlags(head, rest));

    const runner = runnerOf.get(subcommand);
    if (runner) return { ...runner(rest, name), spellings, does: 'npx' };
    if (interprets?.test(subcommand)) return { ...interpreter(rest, name), spellings };
    const verbs = groups?.test(subcommand) ? [first, rest[0]] : [first];
    const isClear = flags.allKnown && verbs.every(isVerb);
    // What follows `run` is the project's own name for a script, whatever it sounds like.
    const loses = isClear && verbs.slice(0, subcommand === 'run' ? 1 : 2).some(isDestructive);
    return {
      files: mentions(rest.slice(verbs.length - 1)),
      stem: isClear && !loses ? 1 + args.length - flags.operands.length + verbs.length : undefined,
      readOnly: args.every(({ known }) => known) && looks?.test(args.map(({ text }) => text).join(' ')),
      spellings,
      does: `${name} ${subcommand}`,
    };
  };
}

const pythonRunner = wrapper(
  '-qm -p= --quiet --frozen --locked --no-sync --all-extras --with= --extra= --group= --python= --package= --project=',
  { wraps: 'runner' },
);
const installs = { 'i add': 'install', 'run-script rum urn': 'run', 't tst': 'test', x: 'exec' };
const packageGroups = /^(run|config|cache|pkg|global|store|workspaces|pm|create|init)$/;

/** Tools whose first argument is a path or a pattern, and never a subcommand. */
const plain = `tsc tsgo eslint prettier jest mocha ava pytest mypy pyright flake8 pylint black isort rspec rubocop phpunit
  gofmt rustc gcc g++ cc clang clang++ javac shellcheck code cursor subl`;

export const subcommands: Map<string, Program> = byName({
  npm: withSubcommands({
    globals:
      '-gsq -wC= --global --silent --quiet --workspaces --if-present --workspace= --prefix= --loglevel=',
    groups: packageGroups,
    runners: { exec: npx },
    aliases: installs,
    looks: /^(root|prefix)( -g| --global)?$|^(ls|list)( (--depth[= ]\d+|--all|--json|@?\w[\w./-]*))*$/,
  }),
  'pnpm yarn': withSubcommands({
    globals: '-rsw -CF= --recursive --silent --parallel --workspace-root --filter= --dir= --cwd=',
    groups: new RegExp(`${packageGroups.source}|^workspace$`),
    runners: { 'exec dlx': npx },
    interprets: /^node$/,
    aliases: installs,
  }),
  bun: withSubcommands({ groups: packageGroups, runners: { x: npx }, interprets: /\.|^(repl|exec)$/ }),
  deno: withSubcommands({ groups: /^task$/, interprets: /\.|^(run|eval|repl|serve)$/ }),
  'uv poetry pipenv pdm hatch rye pipx': withSubcommands({
    globals: '-q -C= --quiet --directory= --project=',
    groups: /^(pip|tool|python|env|cache|self)$/,
    runners: { run: pythonRunner },
  }),
  'conda mamba micromamba': withSubcommands({
    groups: /^env$/,
    runners: { run: wrapper('-np= --name= --prefix= --no-capture-output', { wraps: 'runner' }) },
  }),
  bundle: withSubcommands({ runners: { exec: wrapper('', { wraps: 'runner' }) } }),
  go: withSubcommands({
    globals: '-C=',
    groups: /^(mod|tool|work)$/,
    interprets: /^run$/,
  }),
  'make gmake just': withSubcommands({
    globals: '-BknsiS# -j -Cf= --silent --keep-going --dry-run --jobs? --directory= --file=',
  }),
  'docker podman': withSubcommands({
    globals: '-cH= --context= --host=',
    groups: /^(compose|container|image|volume|network|system|buildx|context)$/,
    interprets: /^run$/,
  }),
  'kubectl helm': withSubcommands({
    globals: '-n= --namespace= --context= --kubeconfig=',
    groups: /^(config|rollout|repo)$/,
    interprets: /^run$/,
  }),
  'gh glab aws az gcloud': withSubcommands({
    globals: '-R= --repo= --profile= --region= --project=',
    groups: /^/,
  }),
  [`cargo rustup pip pip3 gem composer dotnet mvn mvnw gradle gradlew mix swift bazel turbo nx terraform tofu pulumi
    docker-compose brew apt apt-get dnf yum apk systemctl svn hg`]: withSubcommands({
    globals: '-qvy -fp= --quiet --verbose --offline --locked',
  }),
  [plain]: (args): Behaviour => ({ files: mentions(args), stem: 1 }),
});
