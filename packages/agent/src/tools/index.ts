import { parse, type Runtime, type Tool } from '@countersign/runtime';
import { type AgentOptions, agentOptionsSchema, type Settings } from '../options.ts';
import { type Subagents, subagentDefinitions } from '../subagents.ts';
import { costReport } from './cost-report.ts';
import { delegateSubagent } from './delegate-subagent.ts';
import { pinContext } from './pin-context.ts';
import { updatePlan } from './update-plan.ts';

export function agentTools(
  runtime: Pick<Runtime, 'openSession'>,
  subagents: Pick<Subagents, 'definitions' | 'run' | 'isOpen'>,
  prices: Settings['prices'],
): Tool[] {
  return [
    updatePlan(),
    pinContext(runtime),
    costReport(runtime, prices),
    delegateSubagent(runtime, subagents),
  ];
}

/** The tools that `createAgent` adds, for `openChecker`. They can be planned and judged, but not run. */
export function agentToolsToCheck(options: Pick<AgentOptions, 'subagents'> = {}): Tool[] {
  const own = parse(agentOptionsSchema.shape.subagents, options.subagents, 'invalid-options', 'A subagent');
  const refuse = (): Promise<never> => Promise.reject(new Error('This tool runs only under createAgent.'));
  return agentTools(
    { openSession: refuse },
    { definitions: subagentDefinitions(own), run: refuse, isOpen: refuse },
    {},
  );
}
