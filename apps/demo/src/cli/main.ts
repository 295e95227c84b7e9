import { Command, InvalidArgumentError, Option } from 'commander';
import { printable } from './terminal.ts';

function integer(text: string, least: number, most: number): number {
  const value = Number(text);
  if (/^\d+$/.test(text) && value >= least && value <= most) return value;
  throw new InvalidArgumentError(`Expected a whole number from ${least} to ${most}.`);
}

/** A date alone stands for that time of its day, in UTC. */
function time(text: string, timeOfDay: string): number {
  const [date = '', given = timeOfDay] = text.split(/[T ](.*)/);
  const value = Date.parse(`${date}T${given}`);
  if (new Date(date).toJSON()?.slice(0, 10) === date && !Number.isNaN(value)) return value;
  throw new InvalidArgumentError('Expected an ISO date or time, such as 2027-01-31 or 2027-01-31T09:00Z.');
}

const collect = (value: string, previous: string[] = []): string[] => [...previous, value];

/** Each command loads only its own code, so that `check` and `audit` start quickly. */
function createProgram(): Command {
  const program = new Command('countersign')
    .description('Put a person between an AI agent and its tools. With no command, runs the reference app.')
    .configureHelp({ showGlobalOptions: true })
    .argument('[dir]', 'the folder to work on; without one, a scratch copy of a sample project')
    .option('--workspace <dir>', 'the folder to work on; for the commands, the current one by default')
    .option(
      '--data-dir <dir>',
      "where rules, calls and the audit log are kept; the user's data folder by default",
    )
    .option('--config <file>', 'a configuration file; none is read unless it is named')
    .option('--port <number>', 'the port on loopback; any free one by default', (text) =>
      integer(text, 0, 65_535),
    )
    .addOption(
      new Option('--mode <mode>', 'the mode that sessions start in').choices([
        'default',
        'plan',
        'full-access',
      ]),
    )
    .option('--unattended', 'deny whatever would ask')
    .addOption(new Option('--postgres <url>', 'keep the data in PostgreSQL').env('COUNTERSIGN_POSTGRES_URL'))
    .option('--no-open', 'do not open a browser')
    .action(async (dir, flags) => (await import('./app.ts')).runApp(dir, flags));

  program
    .command('serve')
    .description('Serve a runtime for an agent that runs elsewhere, with a page for its questions')
    .option('--origin <origin>', 'let a page on this origin connect; may be repeated', collect)
    .option('--json', 'print the addresses and tokens as one line of JSON')
    .action(async (_, command) => (await import('./serve.ts')).serve(command.optsWithGlobals()));

  program
    .command('mcp')
    .description('Give an MCP client the tools on standard input and output, with the questions in a browser')
    .action(async (_, command) => (await import('./mcp.ts')).mcp(command.optsWithGlobals()));

  program
    .command('check')
    .description(
      'Print the verdict on a call, and run nothing. Exits with 0 for allow, 2 for ask, 3 for deny',
    )
    .argument('<call>', 'a shell command in quotes, or the name of a tool')
    .argument('[input]', "the tool's input, as JSON")
    .option('--session <id>', "judge with this session's rules and mode too")
    .option('--json', 'print the whole result as JSON')
    .action(async (call, input, _, command) =>
      (await import('./check.ts')).check(call, input, command.optsWithGlobals()),
    );

  program
    .command('audit')
    .description('Print the audit log, newest first, or verify it')
    .option('--verify', 'check the hash chain; exits with 1 if a row was altered or removed')
    .addOption(
      new Option('--format <format>', 'how to print it').choices(['text', 'jsonl', 'csv']).default('text'),
    )
    .option('--limit <rows>', 'at most this many rows; for text, 50 by default', (text) =>
      integer(text, 1, 1e9),
    )
    .option('--session <id>', 'only this session')
    .option('--tool <name>', 'only this tool')
    .addOption(new Option('--verdict <verdict>', 'only this verdict').choices(['allow', 'deny']))
    .option('--by <id>', 'only what this person did')
    .option('--text <text>', 'only summaries that contain this')
    .option('--since <time>', 'only from this time on', (text) => time(text, '00:00Z'))
    .option('--until <time>', 'only up to this time', (text) => time(text, '23:59:59.999Z'))
    .action(async (_, command) => (await import('./audit.ts')).audit(command.optsWithGlobals()));

  return program;
}

// A reader that has seen enough, such as `head`, is no error.
process.stdout.on('error', (error: NodeJS.ErrnoException) => process.exit(error.code === 'EPIPE' ? 0 : 1));
try {
  await createProgram().parseAsync();
} catch (error) {
  const message = error instanceof Error ? error.message : String(error);
  console.error(`countersign: ${message.split('\n').map(printable).join('\n')}`);
  process.exit(1);
}
