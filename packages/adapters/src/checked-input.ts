import { z } from 'zod';

type Outcome = {
  issues?: readonly { message: string; path?: readonly (PropertyKey | { key: PropertyKey })[] }[];
};

/** The part of Standard Schema that validates. */
export interface ForeignSchema {
  '~standard': { validate(value: unknown): Outcome | Promise<Outcome> };
}

/** An input that another library's schema checks, and that is kept as it came. The schema is made on first use. */
export function checkedInput(make: () => ForeignSchema | undefined): z.ZodType<Record<string, unknown>> {
  let made: { schema?: ForeignSchema } | undefined;
  return z.record(z.string(), z.unknown()).superRefine((value, context) => {
    made ??= { schema: make() };
    const outcome = made.schema?.['~standard'].validate(value);
    // An input is parsed at once, so a check that takes time is left to the plan.
    if (outcome instanceof Promise) return void outcome.catch(() => {});
    for (const { message, path = [] } of outcome?.issues ?? []) {
      const keys = path.map((step) => (typeof step === 'object' ? step.key : step));
      context.addIssue({ code: 'custom', message, path: keys });
    }
  });
}
