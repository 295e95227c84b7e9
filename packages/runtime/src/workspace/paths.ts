import { dirname, sep } from 'node:path';

/** Whether an absolute, normalised path is the folder or lies in it. */
export function isInside(folder: string, path: string): boolean {
  // Searches ask this for every file, so it builds no string.
  const endsThere = path.length === folder.length || path[folder.length] === sep || folder.at(-1) === sep;
  return endsThere && path.lastIndexOf(folder, 0) === 0;
}

/** A path as people and models see it: from the workspace root with `/`, or absolute when it lies outside. */
export function displayPath(workspace: string, path: string): string {
  if (!isInside(workspace, path)) return path;
  const relative = path.slice(workspace.at(-1) === sep ? workspace.length : workspace.length + 1);
  return (sep === '/' ? relative : relative.replaceAll(sep, '/')) || '.';
}

/** The folders above a path, nearest first. */
export function* ancestors(path: string): Generator<string> {
  for (let child = path, parent = dirname(child); parent !== child; child = parent, parent = dirname(child)) {
    yield parent;
  }
}
