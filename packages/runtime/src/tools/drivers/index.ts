import { parse } from '../../parse.ts';
import type { Toolset } from '../toolset.ts';
import { buildTool, signTool, statusTool } from './kit-tools.ts';
import { type DriverOptions, driverOptionsSchema, driverSettings } from './options.ts';
import { scaffoldTool } from './scaffold.ts';

export { type DriverOptions, driverOptionsSchema };

export function driverTools(options: DriverOptions): Toolset {
  const settings = driverSettings(
    parse(driverOptionsSchema, options, 'invalid-options', 'The configuration'),
  );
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
