import type { artifactRequests } from '@countersign/protocol';
import type { Handlers } from './handler.ts';

export const artifactHandlers: Partial<Handlers<keyof typeof artifactRequests>> = {};
