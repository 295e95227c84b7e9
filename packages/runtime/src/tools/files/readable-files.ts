import { sep } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import type { Location } from '../../workspace/location.ts';
import { listFiles } from '../../workspace/ripgrep.ts';
import type { ToolContext } from '../tool.ts';

export interface ReadableFiles {
  /** From the folder. */
  paths: Set<string>;
  /** How many others there are. No pattern plays a part in it, so it tells nothing of their names or contents. */
  hidden: number;
}

export const ignoredRemark =
  'Ignored files and folders such as node_modules are left out unless given as the path.';

export async function readableFiles(context: ToolContext, folder: Location): Promise<ReadableFiles> {
  const files = { paths: new Set<string>(), hidden: 0 };
  const [written, real] = [folder.path, folder.realPath].map((path) =>
    path.endsWith(sep) ? path : path + sep,
  );
  for await (const batch of listFiles(folder.realPath, [], context.signal)) {
    for (const path of batch) {
      const native = sep === '/' ? path : path.replaceAll('/', sep);
      const realPath = real + native;
      if (context.mayRead({ path: written === real ? realPath : written + native, realPath }))
        files.paths.add(path);
      else files.hidden++;
    }
    await setImmediate();
  }
  return files;
}

/** What to put before a path from a folder, so that other tools accept it. */
export function prefixOf(name: string): string {
  return name === '.' ? '' : name.replace(/\/?$/, '/');
}
