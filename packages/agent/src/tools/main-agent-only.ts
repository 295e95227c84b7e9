import { CountersignError, type ToolContext } from '@countersign/runtime';

/** They shape the session itself, or would let a subagent delegate. */
export const mainAgentTools: readonly string[] = ['delegate_subagent', 'pin_context', 'update_plan'];

/** Our own subagents are never offered these tools, but a host may make calls for subagents of its own. */
export function refuseSubagent({ subagent }: ToolContext, tool: string): void {
  if (subagent)
    throw new CountersignError('forbidden', `A subagent cannot use ${tool}. Put it in your report instead.`);
}
