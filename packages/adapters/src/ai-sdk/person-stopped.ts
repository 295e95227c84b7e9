import { CountersignError, type Result } from '@countersign/runtime';

interface Step {
  content: readonly { type: string; output?: unknown; error?: unknown }[];
}

/** A `stopWhen` condition: a person chose "Deny and stop", or cancelled a call, in the last step. */
export function personStopped({ steps }: { steps: readonly Step[] }): boolean {
  return (steps.at(-1)?.content ?? []).some(({ output, error }) => {
    const result = (error instanceof CountersignError ? error.data : output) as Partial<Result> | undefined;
    return Boolean(result?.receipt) && (result?.stop === true || result?.status === 'cancelled');
  });
}
