export { type CountersignServer, createServer, type ListenOptions } from './create-server.ts';
export type { HostHandlers, RequestContext } from './handlers/handler.ts';
export type { ServerOptions } from './options.ts';
export type { Authenticate, Principal } from './principal.ts';
export { bearerToken, type Tokens } from './tokens.ts';
