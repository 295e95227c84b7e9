import { z } from 'zod';
import { sandboxOptionsSchema } from '../../sandbox/options.ts';
import { kitPathsSchema } from './kit.ts';

const settingsSchema = kitPathsSchema.extend({
  certificate: z
    .string()
    .min(1)
    .default('WDKTestCert')
    .describe(
      'Part of the subject of the test certificate. The agent cannot choose it, and so cannot sign for release',
    ),
  certificateStore: z.string().min(1).default('My').describe('The store that holds the test certificate'),
});

export const driverOptionsSchema = sandboxOptionsSchema.extend({
  drivers: z
    .union([z.boolean(), settingsSchema])
    .default(false)
    .describe('Adds the tools that scaffold, build and test-sign Windows drivers'),
});
export type DriverOptions = z.output<typeof driverOptionsSchema>;
export type DriverSettings = z.output<typeof settingsSchema> & z.output<typeof sandboxOptionsSchema>;

/** Undefined when the tools are off. */
export function driverSettings({ drivers, sandbox, passEnv }: DriverOptions): DriverSettings | undefined {
  return drivers
    ? { sandbox, passEnv, ...(drivers === true ? settingsSchema.parse({}) : drivers) }
    : undefined;
}
