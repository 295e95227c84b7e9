import { messageOf, openChecker } from '@countersign/runtime';
import { type Flags, optionsInWorkspace } from './flags.ts';
import { printable } from './terminal.ts';

const exitCodes = { allow: 0, ask: 2, deny: 3 };

function parseInput(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new Error(
      `The input is not JSON (${messageOf(error)}). To check a shell command, put all of it in quotes.`,
    );
  }
}

export async function check(
  call: string,
  input: string | undefined,
  flags: Flags & { session?: string; json?: boolean },
): Promise<void> {
  const given = input === undefined ? undefined : parseInput(input);
  // The agent's package is slow to load, and only a single word can name one of its tools.
  const tools = /\s/.test(call) ? [] : (await import('@countersign/agent')).agentToolsToCheck();
  const checker = await openChecker({ ...(await optionsInWorkspace(flags)), tools }, flags.session);
  const isTool = input !== undefined || checker.toolNames.includes(call);
  const result = await (isTool
    ? checker.check(call, given ?? {})
    : checker.check('run_command', { command: call }));
  await checker.close();

  const { verdict, because, similar, summary, error } = result;
  if (error && summary === undefined) throw new Error(error.message);
  process.exitCode = exitCodes[verdict];
  if (flags.json) return console.log(JSON.stringify(result));
  const lines = [
    `${verdict}: ${summary}`,
    `  step ${because.step}: ${because.text}`,
    ...(because.rule ? [`  rule (${because.source}): ${JSON.stringify(because.rule)}`] : []),
    ...similar.map((rule) => `  similar: ${JSON.stringify(rule)}`),
    ...(error ? [`  it would fail: ${error.message}`] : []),
  ];
  console.log(lines.map(printable).join('\n'));
}
