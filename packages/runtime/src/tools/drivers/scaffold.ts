import { join } from 'node:path';
import { z } from 'zod';
import { CountersignError } from '../../countersign-error.ts';
import { say } from '../../phrase.ts';
import { sha256 } from '../../sha256.ts';
import { fileState } from '../../workspace/file-change.ts';
import { displayPath } from '../../workspace/paths.ts';
import { statOf } from '../../workspace/read-state.ts';
import { defineTool } from '../define-tool.ts';
import type { Tool, ToolContext } from '../tool.ts';
import { infFile } from './inf-file.ts';
import { type Framework, projectFile } from './project-file.ts';
import { driverSource, publicHeader } from './source-files.ts';

const about = {
  KMDF: {
    mode: 'kernel-mode',
    guide: 'Use wdk_scaffold_kmdf only for a driver that needs the kernel. A fault in it stops the machine.',
  },
  UMDF: {
    mode: 'user-mode',
    guide: 'Prefer wdk_scaffold_umdf for a new driver. Then edit its Driver.c, and build it with wdk_build.',
  },
};

/** New for each call, but the same each time that call is planned, or the files would differ from those on the card. */
function guidOf({ workspace, sessionId, callId }: ToolContext, purpose: string): string {
  const digits = sha256(JSON.stringify([workspace, sessionId, callId, purpose]));
  return digits.replace(/^(.{8})(.{4})(.{3})(.{3})(.{12}).*/, '$1-$2-8$3-a$4-$5');
}

export function scaffoldTool(framework: Framework): Tool {
  return defineTool({
    name: `wdk_scaffold_${framework.toLowerCase()}`,
    description: `Create the project, INF file and source of a ${about[framework].mode} Windows driver (${framework}).`,
    guide: about[framework].guide,
    sideEffect: 'write',
    input: z.object({
      // The name goes into XML, INF and C as it is, and UMDF takes 31 characters for a service.
      name: z
        .string()
        .regex(/^[A-Za-z]\w{0,30}$/, 'Use a letter, then up to 30 letters, digits or _')
        .refine((name) => !/^(con|prn|aux|nul|com\d|lpt\d)$/i.test(name), 'Windows reserves this name')
        .describe('The name of the driver, its service and its files'),
      directory: z
        .string()
        .min(1)
        .optional()
        .describe('The folder to put the files in. Defaults to the name'),
    }),
    output: z.object({ files: z.array(z.string()) }),
    plan({ name, directory = name }, context) {
      const files = {
        [`${name}.vcxproj`]: projectFile(framework, name, guidOf(context, 'project')),
        [`${name}.inf`]: infFile(framework, name),
        'Driver.c': driverSource(framework, name),
        'Public.h': publicHeader(name, guidOf(context, 'interface')),
      };
      const changes = Object.entries(files).map(([file, text]) => {
        const location = context.locate(join(directory, file), 'write');
        if (statOf(location.realPath)) {
          const shown = displayPath(context.workspace, location.path);
          throw new CountersignError('already-exists', `${shown} exists. Choose another name or directory.`);
        }
        return { ...location, before: null, after: fileState(Buffer.from(text.replaceAll('\n', '\r\n'))) };
      });
      return {
        summary: say('driver.scaffold', 'Create the {framework} driver {name}', { framework, name }),
        changes,
      };
    },
    execute({ plan, workspace }) {
      const files = plan.changes.map((change) => displayPath(workspace, change.path));
      return { text: `Created ${files.join(', ')}.`, data: { files } };
    },
  });
}
