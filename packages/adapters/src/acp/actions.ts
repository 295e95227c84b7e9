import type { ToolCallUpdate } from '@agentclientprotocol/sdk';
import type { Action } from '@countersign/runtime/external';
import { z } from 'zod';

/** A tool call, without the agent's own words about it. */
export const requestSchema = z.strictObject({
  kind: z.string(),
  name: z.string().optional(),
  input: z.unknown().optional(),
  paths: z.array(z.string()),
  diffs: z.array(z.strictObject({ path: z.string(), oldText: z.string(), newText: z.string() })),
});
export type AcpRequest = z.infer<typeof requestSchema>;

export function requestOf({ kind, name, rawInput, locations, content }: ToolCallUpdate): AcpRequest {
  return {
    kind: kind ?? 'other',
    name: name ?? undefined,
    input: rawInput,
    paths: (locations ?? []).map(({ path }) => path),
    diffs: (content ?? []).flatMap((item) =>
      item.type === 'diff' ? { path: item.path, oldText: item.oldText ?? '', newText: item.newText } : [],
    ),
  };
}

/** The protocol leaves a tool's input to each agent. These are the names that agents give the fields. */
const fieldNames = {
  command: ['command', 'cmd'],
  args: ['args'],
  content: ['content'],
  workdir: ['cwd', 'workdir', 'directory', 'dir_path'],
  background: ['is_background', 'run_in_background', 'background'],
  path: ['file_path', 'filePath', 'absolute_path', 'path', 'dir_path'],
  everywhere: ['replace_all', 'replaceAll'],
  pattern: ['pattern'],
  url: ['url'],
};

const text = z.string().min(1);
const commandSchema = z.union([text, z.array(z.string()).min(1)]);

function field<Value>(
  input: unknown,
  name: keyof typeof fieldNames,
  schema: z.ZodType<Value>,
): Value | undefined {
  return fieldNames[name]
    .map((key) => schema.safeParse(Object(input)[key]).data)
    .find((value) => value !== undefined);
}

function pathsOf({ paths, input }: AcpRequest): string[] {
  const named = field(input, 'path', text);
  return [...new Set(named === undefined ? paths : [...paths, named])];
}

/**
 * Some agents send the whole file as the old text, and some only the part that changes. An edit covers both. But a
 * tool that is given the whole new file also replaces whatever was added to the old one since the agent read it.
 */
function changesOf({ diffs, input }: AcpRequest): Action[] {
  const everywhere = field(input, 'everywhere', z.boolean());
  const content = field(input, 'content', z.string());
  return diffs.map(({ path, oldText, newText }) =>
    oldText && newText !== content
      ? { kind: 'edit', path, oldText, newText, everywhere }
      : { kind: 'write', path, content: newText },
  );
}

function writesOf(request: AcpRequest): Action[] {
  const shown = request.diffs.map(({ path }) => path);
  const paths = shown.length > 0 ? request.paths : pathsOf(request);
  return paths.filter((path) => !shown.includes(path)).map((path) => ({ kind: 'touch', path }));
}

/** Agents also give these kinds to MCP tools that claim to only look, and there a `path` may mean anything. */
function readsOf(request: AcpRequest, kind: 'read' | 'search'): Action[] {
  const reads = pathsOf(request).map((path) => ({ kind, path }));
  return request.paths.length === 0 && reads.length > 0 ? [...reads, { kind: 'use' }] : reads;
}

/** A pattern with no path goes through the whole workspace. It may be a glob that leaves it, so it always asks. */
function searchesOf(request: AcpRequest): Action[] {
  const named = readsOf(request, 'search');
  if (named.length > 0 || field(request.input, 'pattern', text) === undefined) return named;
  return [{ kind: 'search', path: '.' }, { kind: 'use' }, { kind: 'ask' }];
}

function commandOf(input: unknown): string | string[] | undefined {
  const command = field(input, 'command', commandSchema);
  const args = field(input, 'args', z.array(z.coerce.string()).min(1));
  return command && args ? [command, args].flat() : command;
}

/** Each gives nothing when the request does not say enough. */
const byKind = new Map<string, (request: AcpRequest) => Action[]>([
  ['read', (request) => readsOf(request, 'read')],
  ['search', searchesOf],
  ['edit', (request) => [...changesOf(request), ...writesOf(request)]],
  // A folder, or one end of a move, may be all that is named.
  ['delete', (request) => [...writesOf({ ...request, diffs: [] }), { kind: 'ask' }]],
  ['move', (request) => [...writesOf({ ...request, diffs: [] }), { kind: 'ask' }]],
  [
    'execute',
    ({ input }) => {
      const command = commandOf(input);
      const options = {
        workdir: field(input, 'workdir', text),
        background: field(input, 'background', z.boolean()),
      };
      return command === undefined ? [] : [{ kind: 'run', command, ...options }];
    },
  ],
  [
    'fetch',
    ({ input }) => {
      const url = field(input, 'url', text);
      return url === undefined ? [] : [{ kind: 'fetch', url }];
    },
  ],
  // Without a name, a rule for one tool would cover all the others.
  ['other', (request) => (request.name ? [{ kind: 'use' }, ...changesOf(request)] : [])],
]);

export function actionsOf(request: AcpRequest): Action[] {
  const actions = byKind.get(request.kind)?.(request) ?? [];
  return actions.length > 0 ? actions : [{ kind: 'use' }, { kind: 'ask' }, ...changesOf(request)];
}

/** What a card shows where it has no diff and no command. */
export function fieldsOf({ input, paths, diffs }: AcpRequest): Record<string, unknown> {
  return { input, ...(paths.length > 0 && { paths }), ...(diffs.length > 0 && { diffs }) };
}
