import { z } from 'zod';
import type { Toolset } from '../toolset.ts';
import { Desktop } from './desktop.ts';
import { keyboardTools } from './keyboard-tools.ts';
import { pointerTools } from './pointer-tools.ts';
import { screenTools } from './screen-tools.ts';
import { windowsDriver } from './windows.ts';
import { x11Driver } from './x11.ts';

const settingsSchema = z.strictObject({
  driver: z
    .enum(['x11', 'windows'])
    .optional()
    .describe('Defaults to `windows` on Windows, and to `x11` elsewhere'),
  display: z.string().min(1).optional().describe('The X display. Defaults to `DISPLAY`'),
  powerShell: z
    .string()
    .min(1)
    .optional()
    .describe('The path of PowerShell. Defaults to the one that comes with Windows'),
});

export const desktopOptionsSchema = z.object({
  desktop: z
    .union([z.boolean(), settingsSchema])
    .default(false)
    .describe('Adds the tools that see the screen, and work the pointer and the keyboard'),
});
export type DesktopOptions = z.output<typeof desktopOptionsSchema>;

export function desktopTools({ desktop: settings }: DesktopOptions): Toolset {
  if (!settings) return { tools: [] };
  const {
    driver = process.platform === 'win32' ? 'windows' : 'x11',
    display,
    powerShell,
  } = settings === true ? {} : settings;
  const desktop = new Desktop(driver === 'windows' ? windowsDriver(powerShell) : x11Driver(display));
  return { tools: [...screenTools(desktop), ...pointerTools(desktop), ...keyboardTools(desktop)] };
}
