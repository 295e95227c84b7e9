import { CountersignError, defineTool, type Runtime, say, type Tool } from '@countersign/runtime';
import { z } from 'zod';
import type { Subagents } from '../subagents.ts';
import { refuseSubagent } from './main-agent-only.ts';

const inBackground = (name: string): string =>
  `The subagent ${name} works in the background. Its report will reach you as a message: do not wait or poll for it.`;

/** Its questions wait for a person, and a question has no timer. This is as long as a timer can run. */
const timeoutMs = 2 ** 31 - 1;

export function delegateSubagent(
  runtime: Pick<Runtime, 'openSession'>,
  subagents: Pick<Subagents, 'definitions' | 'run' | 'isOpen'>,
): Tool {
  const { definitions } = subagents;
  const offer = Object.entries(definitions).map(([name, { description }]) => `${name}: ${description}`);
  return defineTool({
    name: 'delegate_subagent',
    description: `Hand a task to a subagent, which reports back. ${offer.join(' ')}`,
    guide:
      'Use delegate_subagent for a self-contained task whose details you do not need. The subagent sees nothing of this conversation, so put all that it must know in the task.',
    sideEffect: 'external',
    timeoutMs,
    input: z.strictObject({
      agent: z.enum(Object.keys(definitions)).describe('Which subagent'),
      task: z.string().trim().min(1).max(50_000).describe('What to do, and what to report'),
      background: z.boolean().optional().describe('Go on at once, and get the report later as a message'),
    }),
    plan({ agent, task, background }, context) {
      refuseSubagent(context, 'delegate_subagent');
      const sideEffect = definitions[agent]?.readOnly ? 'read' : 'external';
      return {
        summary: background
          ? say('agent.delegateBackground', 'Delegate to {agent} in the background', { agent })
          : say('agent.delegate', 'Delegate to {agent}', { agent }),
        effects: [{ kind: 'custom', name: `subagent:${agent}`, sideEffect }],
        preview: { kind: 'fields', fields: { task } },
      };
    },
    async execute({ input: { agent: name, task, background }, sessionId, callId, signal, progress }) {
      const session = await runtime.openSession({ id: sessionId });
      const report = await subagents.run(
        session,
        { name, task, callId },
        background ? undefined : { signal, progress },
      );
      if (!report) return inBackground(name);
      if (report.failed) throw new CountersignError('subagent-stopped', report.text);
      return report.text;
    },
    reconcile: async ({ input, sessionId, callId }) =>
      (await subagents.isOpen(sessionId, callId)) ? inBackground(input.agent) : undefined,
  });
}
