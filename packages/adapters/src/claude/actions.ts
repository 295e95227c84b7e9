import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { parse } from '@countersign/runtime';
import type { Action } from '@countersign/runtime/external';
import { z } from 'zod';

type Translate = (input: unknown, at: (path?: string) => string) => Action[];

const text = z.string();
const flag = z.boolean().optional();

function reading<Shape extends z.ZodRawShape>(
  shape: Shape,
  actionsOf: (input: z.output<z.ZodObject<Shape>>, at: (path?: string) => string) => Action[],
): Translate {
  const schema = z.object(shape);
  return (input, at) => actionsOf(parse(schema, input, 'invalid-input', 'The input'), at);
}

const commandOptions = {
  run_in_background: flag,
  dangerouslyDisableSandbox: flag,
  allowed_domains: z.array(text).optional(),
};

const bash = reading({ command: text, ...commandOptions }, (input, at) => [
  {
    kind: 'run',
    command: input.command,
    workdir: at(),
    background: input.run_in_background,
    unsandboxed: input.dangerouslyDisableSandbox,
    network: Boolean(input.allowed_domains?.length),
  },
]);

const looks: Translate = () => [{ kind: 'use', sideEffect: 'none' }];
/** It can run commands that no rule would see, so no rule may stand in for the person. */
const opaque: Translate = () => [{ kind: 'use' }, { kind: 'ask' }];

/** A subagent's calls are each asked about. To isolate it is to make a worktree, or to run it on another machine. */
const subagent: Translate = (input, at) => (Object(input).isolation ? opaque : looks)(input, at);

/** They keep the agent's own notes, or only look. */
const harmless = [
  ...['ToolSearch', 'TodoWrite', 'TaskCreate', 'TaskGet', 'TaskUpdate', 'TaskList'],
  ...['TaskOutput', 'TaskStop', 'EnterPlanMode', 'StructuredOutput', 'WebSearch'],
];

const translations = new Map<string, Translate>([
  ['Bash', bash],
  [
    'Monitor',
    (input, at) =>
      'ws' in Object(input) ? opaque(input, at) : bash({ ...Object(input), run_in_background: true }, at),
  ],
  ['PowerShell', opaque],
  ['Agent', subagent],
  ['Task', subagent],
  ['Read', reading({ file_path: text }, (input, at) => [{ kind: 'read', path: at(input.file_path) }])],
  ['Grep', reading({ path: text.optional() }, (input, at) => [{ kind: 'search', path: at(input.path) }])],
  [
    'Glob',
    reading({ path: text.optional(), pattern: text }, ({ path, pattern }, at) => [
      { kind: 'list', path: at(path), pattern },
    ]),
  ],
  [
    'Write',
    reading({ file_path: text, content: text }, ({ file_path, content }, at) => [
      { kind: 'write', path: at(file_path), content },
    ]),
  ],
  [
    'Edit',
    reading({ file_path: text, old_string: text, new_string: text, replace_all: flag }, (input, at) => {
      const { old_string: oldText, new_string: newText, replace_all: everywhere } = input;
      const path = at(input.file_path);
      return [
        oldText
          ? { kind: 'edit', path, oldText, newText, everywhere }
          : { kind: 'write', path, content: newText },
      ];
    }),
  ],
  [
    'NotebookEdit',
    reading({ notebook_path: text }, (input, at) => [{ kind: 'touch', path: at(input.notebook_path) }]),
  ],
  ['WebFetch', reading({ url: text }, ({ url }) => [{ kind: 'fetch', url }])],
  ...harmless.map((name): [string, Translate] => [name, looks]),
]);

/** What a call of one of Claude's tools would do, from the folder that its shell is in. */
export function actionsOf(tool: string, input: unknown, cwd: string): Action[] {
  const at = (path = '.'): string => resolve(cwd, path.replace(/^~(?=\/|$)/, homedir()));
  return translations.get(tool)?.(input, at) ?? [{ kind: 'use' }];
}
