import type { Effect } from '@countersign/protocol';

/** From the workspace root. */
export const memoryFile = '.countersign/memory.md';

/** Memory steers every later turn, so a rule that allows edits does not allow saving it. */
export const savingMemory: Effect = { kind: 'custom', name: 'save memory', sideEffect: 'write' };
