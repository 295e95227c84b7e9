export type { Client, Connection, TimelineItem, Topic, Topics } from './client.ts';
export { type ClientOptions, createClient } from './create-client.ts';
export {
  createMemoryClient,
  type MemoryClient,
  type MemoryClientOptions,
  type RequestHandlers,
} from './memory-client.ts';
export { RequestError } from './request-error.ts';
export { type WaitingCallFields, waitingCall } from './waiting-call.ts';
