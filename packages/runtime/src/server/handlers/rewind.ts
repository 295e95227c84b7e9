import type { rewindRequests } from '@countersign/protocol';
import type { Handlers } from './handler.ts';

export const rewindHandlers: Partial<Handlers<keyof typeof rewindRequests>> = {};
