import type { diffRequests } from '@countersign/protocol';
import type { Handlers } from './handler.ts';

export const diffHandlers: Handlers<keyof typeof diffRequests> = {
  'diff.rows': (input, { core }) => core.diffs.rows(input, (hash) => core.contents(hash)),
};
