import type { Decision } from '@countersign/protocol';

const sources = { host: 'host', session: 'session', workspace: 'saved', always: 'saved' } as const;

export type DeciderKey =
  | `toolCallCard.${Decision['verdict']}.${'you' | 'person' | 'host' | 'session' | 'saved'}`
  | 'toolCallCard.allow.fullAccess';

/** The string that says who or which kind of rule decided. None for a step of the verdict table. */
export function deciderKey(
  decision: Decision | undefined,
  userId: string | undefined,
): DeciderKey | undefined {
  if (!decision) return undefined;
  const { verdict, by, because } = decision;
  if (by) return `toolCallCard.${verdict}.${by.id === userId ? 'you' : 'person'}`;
  if (because?.source) return `toolCallCard.${verdict}.${sources[because.source]}`;
  return because?.phrase.key === 'because.fullAccess' ? 'toolCallCard.allow.fullAccess' : undefined;
}
