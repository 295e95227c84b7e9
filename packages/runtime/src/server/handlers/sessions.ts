import type { sessionRequests } from '@countersign/protocol';
import { takeSnapshot } from '../../sessions/feed.ts';
import type { Handlers } from './handler.ts';

export const sessionHandlers: Handlers<Exclude<keyof typeof sessionRequests, 'sessions.list'>> = {
  'sessions.snapshot': (_, { core }) => takeSnapshot(core),
  'sessions.history': (page, { session }) => session.history(page),
  'sessions.end': (_, { session, by }) => session.end({ by }),
};
