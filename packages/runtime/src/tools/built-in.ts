import { type ArtifactOptions, artifactTools } from './artifacts/index.ts';
import { type CommandOptions, commandTools } from './commands/index.ts';
import { type DatabaseOptions, databaseTools } from './databases/index.ts';
import { type DesktopOptions, desktopTools } from './desktop/index.ts';
import { type DriverOptions, driverTools } from './drivers/index.ts';
import { type FileOptions, fileTools } from './files/index.ts';
import { memoryTools } from './memory/index.ts';
import { type PackOptions, packTools } from './pack/index.ts';
import { type WebOptions, webTools } from './web/index.ts';

export type BuiltInOptions = FileOptions &
  CommandOptions &
  WebOptions &
  DatabaseOptions &
  PackOptions &
  ArtifactOptions &
  DesktopOptions &
  DriverOptions;

const families = {
  files: ({ requireRead }: FileOptions) => fileTools({ requireRead }),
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

export function builtInToolsets(options: BuiltInOptions): BuiltInToolsets {
  const made = Object.entries(families).map(([name, family]) => [name, family(options)]);
  return Object.fromEntries(made) as BuiltInToolsets;
}
