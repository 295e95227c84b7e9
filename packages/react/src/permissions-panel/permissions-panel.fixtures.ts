import type { Check, ListedRule, ToolInfo } from '@countersign/protocol';
import { createMemoryClient, type MemoryClient, type MemoryClientOptions } from '../client/memory-client.ts';
import { RequestError } from '../client/request-error.ts';

export const rules: ListedRule[] = [
  { id: '1', source: 'session', rule: { action: 'allow', command: 'npm test *' } },
  { id: '2', source: 'session', rule: { action: 'allow', path: '**', access: 'write' } },
  { id: '3', source: 'workspace', rule: { action: 'allow', readOnlyCommands: true }, by: 'team-lead' },
  { id: '4', source: 'workspace', rule: { action: 'ask', tool: 'mcp:tracker:*' } },
  { id: '5', source: 'always', rule: { action: 'allow', host: '*.example.com' } },
  { id: '6', source: 'host', rule: { action: 'deny', command: 'git push *' } },
];

function tool(name: string, description: string, fields: string[], more?: Partial<ToolInfo>): ToolInfo {
  const properties = Object.fromEntries(fields.map((field) => [field, { type: 'string' }]));
  return {
    ...{ name, description, version: '1', sideEffect: 'write', guide: description },
    ...{ enabled: true, guideEnabled: true, locked: false },
    inputSchema: { properties, required: fields.slice(0, 1) },
    tokens: { definition: 100 + description.length * 3, guide: description.length * 2 },
    ...more,
  };
}

export const tools: ToolInfo[] = [
  tool('read_file', 'Read a text file, with line numbers.', ['path']),
  tool('run_command', 'Run a Bash command in the workspace, in a sandbox where there is one.', [
    'command',
    'workdir',
  ]),
  tool('web_search', 'Search the web.', ['query'], { guideEnabled: false }),
  tool('desktop_type', 'Type text.', ['text'], { enabled: false, locked: true }),
];

export const denied: Check = {
  verdict: 'deny',
  because: {
    step: 2,
    text: 'A rule denies “git push *”.',
    phrase: { key: 'because.example', values: {} },
    rule: { action: 'deny', command: 'git push *' },
    source: 'host',
  },
  similar: [],
  effects: [],
};

/** Keeps rules and switches, and wants a whole tool confirmed, as the runtime does. */
export function permissionsClient(options?: MemoryClientOptions): MemoryClient {
  let held = rules;
  let switched = tools;
  return createMemoryClient({
    ...options,
    handlers: {
      'rules.list': () => held,
      'tools.list': () => switched,
      'calls.check': () => denied,
      'rules.add'({ rules: wanted, scope, confirmed }, client) {
        if (scope !== 'session' && !confirmed && wanted.some((rule) => rule.tool)) {
          throw new RequestError({ code: 'confirmation-required', message: 'Confirm it.', retryable: false });
        }
        const added = wanted.map((rule) => ({ id: JSON.stringify([rule, scope]), rule, source: scope }));
        held = [...held, ...added];
        client.emit({ type: 'rules', added, removed: [] });
        return null;
      },
      'rules.remove'({ id }, client) {
        held = held.filter((listed) => listed.id !== id);
        client.emit({ type: 'rules', added: [], removed: [id] });
        return null;
      },
      'tools.switch'({ tool: name, ...switches }) {
        switched = switched.map((one) => (one.name === name ? { ...one, ...switches } : one));
        return null;
      },
    },
  });
}
