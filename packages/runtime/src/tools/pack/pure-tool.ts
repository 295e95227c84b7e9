import { z } from 'zod';
import type { Sentence } from '../../phrase.ts';
import type { Plan } from '../tool.ts';

export const boundedText = z.string().max(100_000);

/** The plan of a tool that only computes. */
export function purePlan(name: string, summary: Sentence, fields: Record<string, unknown>): Plan {
  return {
    summary,
    effects: [{ kind: 'custom', name, sideEffect: 'none' }],
    preview: { kind: 'fields', fields },
  };
}
