import type { diffRequests } from '@countersign/protocol';
import { assertShown } from '../../store/contents.ts';
import type { Handlers } from './handler.ts';

export const diffHandlers: Handlers<keyof typeof diffRequests> = {
  async 'diff.rows'(input, { core }) {
    // The worker's cache serves every session, so each page is checked, and not only the first.
    for (const hash of [input.before, input.after]) if (hash) await assertShown(core.store, core.id, hash);
    return core.diffs.rows(input, (hash) => core.contents(hash));
  },
};
