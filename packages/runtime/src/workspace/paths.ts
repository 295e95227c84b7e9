import { sep } from 'node:path';

/** Whether an absolute, normalised path is the folder or lies in it. */
export function isInside(folder: string, path: string): boolean {
  return path === folder || path.startsWith(folder.endsWith(sep) ? folder : folder + sep);
}

/** A path as people and models see it: from the workspace root with `/`, or absolute when it lies outside. */
export function displayPath(workspace: string, path: string): string {
  if (!isInside(workspace, path)) return path;
  const relative = path.slice(workspace.endsWith(sep) ? workspace.length : workspace.length + 1);
  return relative.replaceAll(sep, '/') || '.';
}
