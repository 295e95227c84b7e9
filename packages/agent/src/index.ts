export type { CostReport, Turn, Usage } from '@countersign/protocol';
export { type Agent, createAgent } from './create-agent.ts';
export type { AgentOptions, Price, SubagentDefinition } from './options.ts';
export {
  type Scene,
  type Script,
  type ScriptedCall,
  type ScriptedResult,
  type ScriptedRound,
  type ScriptRun,
  scriptedModel,
} from './scripted-model.ts';
export { agentToolsToCheck } from './tools/index.ts';
