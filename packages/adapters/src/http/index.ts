export type { Credentials } from './credentials.ts';
export { type HttpToolDefinition, httpTool } from './http-tool.ts';
export type { HttpData } from './send.ts';
