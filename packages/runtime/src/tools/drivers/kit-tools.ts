import { z } from 'zod';
import { CountersignError } from '../../countersign-error.ts';
import { say } from '../../phrase.ts';
import { displayPath } from '../../workspace/paths.ts';
import { defineTool } from '../define-tool.ts';
import type { Tool } from '../tool.ts';
import { findKit, findProgram, kitSchema, whatToInstall } from './kit.ts';
import { chooseFile, kitOutputSchema, planKitCommand, runKitCommand } from './kit-command.ts';
import type { DriverSettings } from './options.ts';
import { configurations } from './project-file.ts';

/** No response file may add switches that the card did not show, and no build server may stay behind. */
const msbuildFlags = [
  '/nologo',
  '/noAutoResponse',
  '/nodeReuse:false',
  '/verbosity:minimal',
  '/target:Build',
];

export function statusTool(settings: DriverSettings): Tool {
  return defineTool({
    name: 'wdk_check_status',
    description: 'Say whether the Windows Driver Kit, MSBuild and SignTool are installed.',
    guide: 'Call wdk_check_status before you build or sign a driver.',
    sideEffect: 'read',
    input: z.object({}),
    output: kitSchema.extend({ ready: z.boolean() }),
    plan: () => ({ summary: say('driver.status', 'Look for the Windows Driver Kit') }),
    async execute() {
      const kit = await findKit(settings);
      const parts = Object.entries({
        'Windows Driver Kit': kit.version,
        MSBuild: kit.msbuild,
        SignTool: kit.signtool,
      });
      const ready = parts.every(([, found]) => found);
      const lines = parts.map(([part, found]) => `${part}: ${found ?? 'not found'}`);
      return { text: [...lines, ...(ready ? [] : [whatToInstall(kit)])].join('\n'), data: { ...kit, ready } };
    },
  });
}

export function buildTool(settings: DriverSettings): Tool {
  return defineTool({
    name: 'wdk_build',
    description: 'Build a Windows driver for x64 with MSBuild.',
    guide:
      'wdk_build leaves the driver package under x64/ beside the project. A failed build has a non-zero exit code.',
    sideEffect: 'external',
    timeoutMs: 10 * 60_000,
    input: z.object({
      project: z
        .string()
        .optional()
        .describe('A .vcxproj or .sln file. Defaults to the only project in the workspace'),
      configuration: z.enum(configurations).default('Debug').describe('The configuration to build'),
    }),
    output: kitOutputSchema,
    async plan({ project, configuration }, context) {
      const program = await findProgram(settings, 'msbuild');
      if (settings.sandbox === 'required') {
        throw new CountersignError(
          'sandbox-required',
          'The host requires a sandbox, and a build runs whatever its project says with none. Tell the user.',
        );
      }
      const file = await chooseFile(context, project, ['.vcxproj', '.sln'], 'read');
      const flags = [...msbuildFlags, `/property:Configuration=${configuration}`, '/property:Platform=x64'];
      const path = displayPath(context.workspace, file.path);
      return {
        ...planKitCommand(context.workspace, { program, flags, file }, { kind: 'read', ...file }),
        summary: say('driver.build', 'Build {path} ({configuration}, x64)', { path, configuration }),
      };
    },
    execute: (execution) => runKitCommand(execution, settings.passEnv),
  });
}

export function signTool(settings: DriverSettings): Tool {
  const { certificate, certificateStore } = settings;
  return defineTool({
    name: 'wdk_sign',
    description: 'Sign a driver or its catalog with the test certificate.',
    guide:
      'A driver package is signed through its .cat file. What wdk_sign signs loads only on a machine in test-signing mode.',
    sideEffect: 'write',
    input: z.object({
      path: z
        .string()
        .optional()
        .describe('A .cat, .sys or .dll file. Defaults to the only catalog in the workspace'),
    }),
    output: kitOutputSchema,
    async plan(input, context) {
      const program = await findProgram(settings, 'signtool');
      const file = await chooseFile(context, input.path, ['.cat', '.sys', '.dll'], 'write');
      const flags = ['sign', '/v', '/fd', 'sha256', '/s', certificateStore, '/n', certificate];
      const path = displayPath(context.workspace, file.path);
      return {
        ...planKitCommand(
          context.workspace,
          { program, flags, file },
          { kind: 'write', ...file, part: 0, operand: true },
        ),
        summary: say('driver.sign', 'Test-sign {path} as {certificate}', { path, certificate }),
      };
    },
    execute: (execution) => runKitCommand(execution, settings.passEnv),
  });
}
