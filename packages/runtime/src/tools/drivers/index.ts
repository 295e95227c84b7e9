import type { Toolset } from '../toolset.ts';
import { buildTool, signTool, statusTool } from './kit-tools.ts';
import { type DriverOptions, driverSettings } from './options.ts';
import { scaffoldTool } from './scaffold.ts';

export { driverOptionsSchema } from './options.ts';

export function driverTools(options: DriverOptions): Toolset {
  const settings = driverSettings(options);
  if (!settings) return { tools: [] };
  return {
    tools: [
      statusTool(settings),
      scaffoldTool('KMDF'),
      scaffoldTool('UMDF'),
      buildTool(settings),
      signTool(settings),
    ],
  };
}
