export type { ToolSettings } from './from-ai-tool.ts';
export { type GovernedTools, governAiTools } from './govern-ai-tools.ts';
export type { AiCallOptions } from './make-call.ts';
export { personStopped } from './person-stopped.ts';
export { type AiTools, type AiToolsOptions, toAiTools } from './to-ai-tools.ts';
