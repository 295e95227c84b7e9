import type { ToolInfo } from '@countersign/protocol';
import { useClient, useQuery } from '@countersign/react';
import { type ReactNode, useState } from 'react';
import { useAttempt } from './use-attempt.ts';

interface Field {
  type?: string;
  enum?: unknown[];
  description?: string;
}

const blanks: Record<string, unknown> = {
  string: '',
  integer: 0,
  number: 0,
  boolean: false,
  array: [],
  object: {},
};

function CallForm({ tool }: { tool: ToolInfo }): ReactNode {
  const client = useClient();
  const { attempt, busy, error } = useAttempt();
  const { properties = {}, required = [] } = tool.inputSchema as {
    properties?: Record<string, Field>;
    required?: string[];
  };
  const blank = required.map((name) => [
    name,
    properties[name]?.enum?.[0] ?? blanks[properties[name]?.type ?? ''] ?? null,
  ]);
  const [input, setInput] = useState(JSON.stringify(Object.fromEntries(blank), null, 2));
  const call = (): Promise<unknown> =>
    client.request('turns.call', { tool: tool.name, input: JSON.parse(input) });
  return (
    <>
      <p className="cs-muted">{tool.description}</p>
      <label>
        Input, as JSON
        <textarea
          className="cs-field cs-mono"
          rows={8}
          spellCheck={false}
          value={input}
          onChange={(event) => setInput(event.target.value)}
        />
      </label>
      {error && (
        <p className="cs-note" data-tone="danger" role="alert">
          {error}
        </p>
      )}
      <button
        type="button"
        className="cs-button"
        data-variant="primary"
        disabled={busy}
        onClick={() => attempt(call)}
      >
        Make the call
      </button>
      <dl>
        {Object.entries(properties).map(([name, { type, description }]) => (
          <div key={name}>
            <dt>
              <code>{name}</code>{' '}
              <small>{[type, !required.includes(name) && 'optional'].filter(Boolean).join(', ')}</small>
            </dt>
            <dd>{description}</dd>
          </div>
        ))}
      </dl>
    </>
  );
}

/** Any call by hand. It takes the same path as the agent's, and its card appears in the conversation. */
export function ToolConsole(): ReactNode {
  const tools = useQuery('tools.list', {}).data ?? [];
  const [name, setName] = useState('run_command');
  const tool = tools.find((known) => known.name === name);
  return (
    <div className="console">
      <label>
        Tool
        <select className="cs-field" value={name} onChange={(event) => setName(event.target.value)}>
          {tools.map((known) => (
            <option key={known.name}>{known.name}</option>
          ))}
        </select>
      </label>
      {tool && <CallForm key={name} tool={tool} />}
    </div>
  );
}
