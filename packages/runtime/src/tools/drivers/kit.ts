import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { CountersignError } from '../../countersign-error.ts';
import { runScript } from '../../sandbox/run-script.ts';

export const kitSchema = z.object({
  platform: z.string(),
  version: z.string().optional().describe('The newest Windows Driver Kit that is installed'),
  msbuild: z.string().optional(),
  signtool: z.string().optional(),
});
export type Kit = z.infer<typeof kitSchema>;

/** Where the host says that the parts are, as with an Enterprise WDK, which is mounted and not installed. */
export const kitPathsSchema = z.strictObject({
  programFiles: z
    .string()
    .min(1)
    .optional()
    .describe("The `Program Files (x86)` that holds `Windows Kits` and Visual Studio's installer"),
  msbuild: z.string().min(1).optional().describe('The path of MSBuild'),
  signtool: z.string().min(1).optional().describe('The path of SignTool'),
});
export type KitPaths = z.infer<typeof kitPathsSchema>;

/** The 64-bit MSBuild, since recent kits have no 32-bit tools for it to load. */
const vswhereQuery = [
  '-latest',
  '-products',
  '*',
  '-requires',
  'Microsoft.Component.MSBuild',
  '-utf8',
  '-find',
  'MSBuild\\**\\Bin\\amd64\\MSBuild.exe',
];

const ifThere = (path: string | undefined): string | undefined =>
  path && existsSync(path) ? path : undefined;

/** The newest version under a folder of the kit that has this in it. */
async function newestWith(folder: string, part: string): Promise<string | undefined> {
  const versions = (await readdir(folder).catch(() => [])).filter((name) => /^10\./.test(name));
  return versions
    .sort(new Intl.Collator('en', { numeric: true }).compare)
    .findLast((version) => existsSync(join(folder, version, part)));
}

async function installedKit(programFiles: string): Promise<Omit<Kit, 'platform'>> {
  const root = join(programFiles, 'Windows Kits', '10');
  const vswhere = ifThere(join(programFiles, 'Microsoft Visual Studio', 'Installer', 'vswhere.exe'));
  const listed =
    vswhere && (await runScript({ argv: [vswhere, ...vswhereQuery], cwd: programFiles, env: process.env }));
  const toolsVersion = await newestWith(join(root, 'bin'), 'x64/signtool.exe');
  return {
    // The SDK shares these folders, and only the driver kit brings `km`.
    version: await newestWith(join(root, 'Include'), 'km'),
    msbuild: listed?.split(/\r?\n/)[0],
    signtool: toolsVersion && join(root, 'bin', toolsVersion, 'x64', 'signtool.exe'),
  };
}

export async function findKit(paths: KitPaths): Promise<Kit> {
  const programFiles =
    paths.programFiles ?? (process.platform === 'win32' ? process.env['ProgramFiles(x86)'] : undefined);
  const installed = programFiles ? await installedKit(programFiles) : {};
  return {
    platform: process.platform,
    version: installed.version,
    msbuild: ifThere(paths.msbuild ?? installed.msbuild),
    signtool: ifThere(paths.signtool ?? installed.signtool),
  };
}

export function whatToInstall({ platform }: Kit): string {
  return platform === 'win32'
    ? 'The user has to install Visual Studio with C++, the Windows SDK and the Windows Driver Kit.'
    : `The Windows Driver Kit runs only on Windows, and this is ${platform}. Scaffolding works anywhere.`;
}

export async function findProgram(paths: KitPaths, name: 'msbuild' | 'signtool'): Promise<string> {
  const kit = await findKit(paths);
  const program = kit[name];
  if (!program)
    throw new CountersignError('no-driver-kit', `There is no ${name} here. ${whatToInstall(kit)}`);
  return program;
}
