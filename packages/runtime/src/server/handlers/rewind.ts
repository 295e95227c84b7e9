import type { rewindRequests } from '@countersign/protocol';
import type { Handlers } from './handler.ts';

export const rewindHandlers: Handlers<keyof typeof rewindRequests> = {
  'checkpoints.list': (page, { core }) => core.runtime.checkpoints.list(core, page),
  'checkpoints.create': ({ label, kind }, { core }) => core.runtime.checkpoints.create(core, label, kind),
  'rewind.preview': ({ checkpointId }, { core }) => core.runtime.checkpoints.preview(core, checkpointId),
  'rewind.apply': ({ checkpointId, ...options }, { core, by }) =>
    core.runtime.checkpoints.rewind(core, checkpointId, options, by),
  'calls.undo': ({ callId }, { core, by }) => core.runtime.checkpoints.undo(core, callId, by),
};
