export { connectMcp, type McpConnection } from './connect-mcp.ts';
export { type McpService, type ServeMcpOptions, serveMcp } from './serve-mcp.ts';
export type { McpServerAddress } from './server-link.ts';
