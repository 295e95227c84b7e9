import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

export const providers = ['anthropic', 'openai chat', 'openai responses'] as const;
export type Provider = (typeof providers)[number];

/** A request in any provider's format, reduced to what a model would read. */
export interface Heard {
  instructions: string;
  /** The text of the person's messages. */
  said: string[];
  /** The results of calls, oldest first. */
  results: string[];
  tools: string[];
  images: number;
}

export interface Reply {
  text?: string;
  /** A string as the input is sent as it is. */
  calls?: [tool: string, input: unknown, id?: string][];
  /** Refuses the request with this status, and `text` as the message. */
  status?: number;
  /** Sends the text, and then nothing more or drops the connection. */
  end?: 'hang' | 'drop';
}

type Call = { id: string; name: string; json: string };
type Event = Record<string, unknown>;
// biome-ignore lint/suspicious/noExplicitAny: the providers' own JSON, which each format below takes apart
type Json = any;

interface Format {
  /** Also gives the ids of the calls and of their results, which a real provider insists must pair up. */
  hear(body: Json): Heard & { callIds: string[]; resultIds: string[] };
  start(text: string): Event[];
  finish(calls: Call[]): Event[];
}

const partsOf = (content: Json): Json[] =>
  typeof content === 'string' ? [{ type: 'text', text: content }] : (content ?? []);
const textsOf = (parts: Json[]): string[] => parts.flatMap((part) => part.text ?? []);
const partsBy = (messages: Json[], ...roles: string[]): Json[] =>
  messages.filter(({ role }) => roles.includes(role)).flatMap(({ content }) => partsOf(content));
const ofType = (parts: Json[], type: string): Json[] => parts.filter((part) => part.type === type);

/** Every reply uses 100 tokens in and 10 out. */
const formats: Record<string, Format> = {
  '/v1/messages': {
    hear({ system, messages, tools = [] }) {
      const parts = partsBy(messages, 'user');
      return {
        instructions: textsOf([...partsOf(system), ...partsBy(messages, 'system')]).join('\n'),
        said: textsOf(parts),
        results: ofType(parts, 'tool_result').map(({ content }) => content),
        tools: tools.map(({ name }: Json) => name),
        images: ofType(parts, 'image').length,
        callIds: ofType(partsBy(messages, 'assistant'), 'tool_use').map(({ id }) => id),
        resultIds: ofType(parts, 'tool_result').map((part) => part.tool_use_id),
      };
    },
    start: (text) => [
      {
        type: 'message_start',
        message: { id: randomUUID(), role: 'assistant', usage: { input_tokens: 100 } },
      },
      { type: 'content_block_start', index: 0, content_block: { type: 'text', text: '' } },
      { type: 'content_block_delta', index: 0, delta: { type: 'text_delta', text } },
    ],
    finish: (calls) => [
      { type: 'content_block_stop', index: 0 },
      ...calls.flatMap(({ id, name, json }, at) => [
        {
          type: 'content_block_start',
          index: at + 1,
          content_block: { type: 'tool_use', id, name, input: {} },
        },
        {
          type: 'content_block_delta',
          index: at + 1,
          delta: { type: 'input_json_delta', partial_json: json },
        },
        { type: 'content_block_stop', index: at + 1 },
      ]),
      {
        type: 'message_delta',
        delta: { stop_reason: calls.length > 0 ? 'tool_use' : 'end_turn' },
        usage: { output_tokens: 10 },
      },
      { type: 'message_stop' },
    ],
  },
  '/v1/chat/completions': {
    hear: ({ messages, tools = [] }) => ({
      instructions: textsOf(partsBy(messages, 'system', 'developer')).join('\n'),
      said: textsOf(partsBy(messages, 'user')),
      results: textsOf(partsBy(messages, 'tool')),
      tools: tools.map((tool: Json) => tool.function.name),
      images: ofType(partsBy(messages, 'user'), 'image_url').length,
      callIds: messages.flatMap((message: Json) => message.tool_calls ?? []).map(({ id }: Json) => id),
      resultIds: messages.flatMap((message: Json) => message.tool_call_id ?? []),
    }),
    start: (content) => [{ choices: [{ index: 0, delta: { role: 'assistant', content } }] }],
    finish: (calls) => [
      ...calls.map(({ id, name, json }, index) => ({
        choices: [
          {
            index: 0,
            delta: { tool_calls: [{ index, id, type: 'function', function: { name, arguments: json } }] },
          },
        ],
      })),
      {
        choices: [{ index: 0, delta: {}, finish_reason: calls.length > 0 ? 'tool_calls' : 'stop' }],
        usage: { prompt_tokens: 100, completion_tokens: 10 },
      },
    ],
  },
  '/v1/responses': {
    hear: ({ input, tools = [] }) => ({
      instructions: textsOf(partsBy(input, 'system', 'developer')).join('\n'),
      said: textsOf(partsBy(input, 'user')),
      results: ofType(input, 'function_call_output').map(({ output }) => output),
      tools: tools.map(({ name }: Json) => name),
      images: ofType(partsBy(input, 'user'), 'input_image').length,
      callIds: ofType(input, 'function_call').map((item) => item.call_id),
      resultIds: ofType(input, 'function_call_output').map((item) => item.call_id),
    }),
    start: (delta) => [
      { type: 'response.created', response: { id: 'resp', created_at: 0, model: 'mock' } },
      { type: 'response.output_item.added', output_index: 0, item: { type: 'message', id: 'msg' } },
      { type: 'response.output_text.delta', item_id: 'msg', delta },
    ],
    finish: (calls) => [
      { type: 'response.output_item.done', output_index: 0, item: { type: 'message', id: 'msg' } },
      ...calls.flatMap(({ id, name, json }, at) => {
        const item = { type: 'function_call', id: `fc_${id}`, call_id: id, name, arguments: json };
        return [
          { type: 'response.output_item.added', output_index: at + 1, item },
          { type: 'response.output_item.done', output_index: at + 1, item: { ...item, status: 'completed' } },
        ];
      }),
      { type: 'response.completed', response: { usage: { input_tokens: 100, output_tokens: 10 } } },
    ],
  },
};

function refuse(response: ServerResponse, status: number, message: string): void {
  response.writeHead(status, { 'content-type': 'application/json', 'retry-after-ms': '1' });
  response.end(JSON.stringify({ type: 'error', error: { type: 'error', message } }));
}

/** Speaks the providers' streaming APIs on loopback, until the test ends. It reuses call ids, as some servers do. */
export async function mockModel(respond: (heard: Heard) => Reply | Promise<Reply>) {
  const requests: Heard[] = [];
  const server = createServer(async (request, response) => {
    const format = formats[request.url?.split('?')[0] ?? ''];
    if (!format) return refuse(response, 404, `There is no ${request.url}`);
    const { callIds, resultIds, ...heard } = format.hear(await json(request));
    if (new Set(callIds).size < callIds.length || String(callIds) !== String(resultIds))
      return refuse(response, 400, 'Each call needs an id of its own, and one result');
    if (heard.tools.some((name) => !/^[\w-]{1,64}$/.test(name)))
      return refuse(response, 400, 'Invalid tool name');
    requests.push(heard);

    const { text = '', calls = [], status, end } = await respond(heard);
    if (status) return refuse(response, status, text);
    const frames = (events: Event[]): string =>
      events.map((event) => `event: ${event.type ?? 'message'}\ndata: ${JSON.stringify(event)}\n\n`).join('');
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    response.write(frames(format.start(text)), () => end === 'drop' && response.socket?.end());
    const made = calls.map(([name, input, id], index) => ({
      id: id ?? `call_${index}`,
      name,
      json: typeof input === 'string' ? input : JSON.stringify(input),
    }));
    if (!end) response.end(frames(format.finish(made)));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`, requests };
}

/** Answers with these in turn. */
export function inTurn(...replies: Reply[]): () => Reply {
  return () => replies.shift() ?? { status: 400, text: 'The test expected no further request' };
}
