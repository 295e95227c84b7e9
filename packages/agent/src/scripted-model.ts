import { setTimeout as delay } from 'node:timers/promises';
import { modelNameOf } from '@countersign/runtime/external';
import type { LanguageModel } from 'ai';
import { asideKey } from './prompt/transcript.ts';

type Model = Extract<LanguageModel, { specificationVersion: 'v4' }>;
type Request = Parameters<Model['doStream']>[0];
type PromptMessage = Request['prompt'][number];
type StreamPart =
  Awaited<ReturnType<Model['doStream']>>['stream'] extends ReadableStream<infer Part> ? Part : never;

export interface ScriptedCall {
  tool: string;
  input?: unknown;
}

/** What the model says, and the calls that it then makes at once. */
export interface ScriptedRound {
  text?: string;
  calls: ScriptedCall[];
}

/** What a model would read of a call. */
export interface ScriptedResult {
  text: string;
  failed: boolean;
}

/** What a script knows when its turn begins. */
export interface Scene {
  /** The newest message: the person's, a subagent's task, or a report from the background. */
  message: string;
  instructions: string;
  /** The calls of earlier turns, oldest first. */
  earlier: (ScriptedCall & ScriptedResult)[];
}

/** Yields rounds, gets the results of their calls, and returns its last words. */
export type ScriptRun<Last = string> = Generator<ScriptedRound, Last, ScriptedResult[]>;

/** It is played from its start for every round, so it must depend on nothing but the scene and the results. */
export type Script = (scene: Scene) => ScriptRun | string;

function textOf({ content }: PromptMessage): string {
  return typeof content === 'string'
    ? content
    : content.map((part) => (part.type === 'text' ? part.text : '')).join('');
}

/** The calls of each round among the messages, with their results. */
function roundsOf(messages: PromptMessage[]): Scene['earlier'][] {
  const calls = messages.flatMap(({ role, content }) => (role === 'assistant' ? content : []));
  const inputs = new Map(
    calls.flatMap((part) => (part.type === 'tool-call' ? [[part.toolCallId, part.input]] : [])),
  );
  return messages
    .filter((message) => message.role === 'tool')
    .map(({ content }) =>
      content
        .filter((part) => part.type === 'tool-result')
        .map(({ toolName, toolCallId, output }) => ({
          tool: toolName,
          input: inputs.get(toolCallId),
          text: 'value' in output ? String(output.value) : '',
          failed: output.type !== 'text',
        })),
    );
}

function play(script: Script, { prompt }: Request): ScriptedRound {
  const start = prompt.findLastIndex(
    ({ role, providerOptions }) => role === 'user' && !providerOptions?.[asideKey],
  );
  const run = script({
    message: prompt
      .slice(start, start + 1)
      .map(textOf)
      .join(''),
    instructions: prompt
      .filter(({ role }) => role === 'system')
      .map(textOf)
      .join('\n'),
    earlier: roundsOf(prompt.slice(0, start)).flat(),
  });
  if (typeof run === 'string') return { text: run, calls: [] };
  let step = run.next();
  for (const results of roundsOf(prompt.slice(start))) if (!step.done) step = run.next(results);
  return step.done ? { text: step.value, calls: [] } : step.value;
}

async function* speak(
  { text = '', calls }: ScriptedRound,
  wordMs: number,
  signal?: AbortSignal,
): AsyncGenerator<StreamPart> {
  yield { type: 'text-start', id: 'text' };
  for (const delta of text.split(/(?<=\s)(?=\S)/)) {
    if (wordMs > 0) await delay(wordMs, undefined, { signal });
    yield { type: 'text-delta', id: 'text', delta };
  }
  yield { type: 'text-end', id: 'text' };
  for (const [index, { tool, input = {} }] of calls.entries())
    yield {
      type: 'tool-call',
      toolCallId: `call_${index}`,
      toolName: modelNameOf(tool),
      input: JSON.stringify(input),
    };
  yield {
    type: 'finish',
    finishReason: { unified: calls.length > 0 ? 'tool-calls' : 'stop', raw: undefined },
    usage: {
      inputTokens: { total: 0, noCache: 0, cacheRead: 0, cacheWrite: 0 },
      outputTokens: { total: 0, text: 0, reasoning: 0 },
    },
  };
}

/**
 * A stand-in for a model, for demos and tests. It goes through the same loop, and the tools are real.
 *
 * ```ts
 * const model = scriptedModel(function* () {
 *   const [listing] = yield { text: 'Let me look.', calls: [{ tool: 'list_directory' }] };
 *   return `I found:\n${listing?.text}`;
 * });
 * ```
 */
export function scriptedModel(script: Script, { wordMs = 0 }: { wordMs?: number } = {}): Model {
  return {
    specificationVersion: 'v4',
    provider: 'scripted',
    modelId: 'scripted',
    supportedUrls: {},
    doGenerate: () => Promise.reject(new Error('A scripted model only streams.')),
    async doStream(request) {
      const parts = speak(play(script, request), wordMs, request.abortSignal);
      const stream = new ReadableStream<StreamPart>({
        async pull(controller) {
          const { done, value } = await parts.next();
          if (done) controller.close();
          else controller.enqueue(value);
        },
      });
      return { stream };
    },
  };
}
