import type { z } from 'zod';
import { artifactOptionsSchema, artifactTools } from './artifacts/index.ts';
import { commandOptionsSchema, commandTools } from './commands/index.ts';
import { databaseOptionsSchema, databaseTools } from './databases/index.ts';
import { desktopOptionsSchema, desktopTools } from './desktop/index.ts';
import { driverOptionsSchema, driverTools } from './drivers/index.ts';
import { fileOptionsSchema, fileTools } from './files/index.ts';
import { memoryTools } from './memory/index.ts';
import { packOptionsSchema, packTools } from './pack/index.ts';
import { webOptionsSchema, webTools } from './web/index.ts';

export const builtInOptions = {
  ...fileOptionsSchema.shape,
  ...commandOptionsSchema.shape,
  ...webOptionsSchema.shape,
  ...databaseOptionsSchema.shape,
  ...packOptionsSchema.shape,
  ...artifactOptionsSchema.shape,
  ...desktopOptionsSchema.shape,
  ...driverOptionsSchema.shape,
};
export type BuiltInOptions = z.input<z.ZodObject<typeof builtInOptions>>;

const families = {
  files: fileTools,
  commands: commandTools,
  web: webTools,
  databases: databaseTools,
  memory: memoryTools,
  artifacts: artifactTools,
  pack: packTools,
  desktop: desktopTools,
  drivers: driverTools,
};

export type BuiltInToolsets = { [Family in keyof typeof families]: ReturnType<(typeof families)[Family]> };

export function builtInToolsets(options: z.output<z.ZodObject<typeof builtInOptions>>): BuiltInToolsets {
  const made = Object.entries(families).map(([name, family]) => [name, family(options)]);
  return Object.fromEntries(made) as BuiltInToolsets;
}
