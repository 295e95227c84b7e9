import { isAbsolute } from 'node:path';

/** A route's folder or file, such as `[id]` or `[[...slug]]`, which a glob would read as a class of characters. */
const routePart = /(?<=^|\/)(?:\[\[\.{3}\w+\]\]|\[(?:\.{3})?\w{2,}\])(?=[/.]|$)/g;

/** A glob for ripgrep that also finds what a model means by `*.js,*.ts` or `app/[id]/page.tsx`. */
export function globOf(written: string): string {
  if (/^\*[^,{}/]*(,\*[^,{}/]*)+$/.test(written.replaceAll(', ', ',')))
    return `{${written.replaceAll(', ', ',')}}`;
  const glob = written.replace(/^\.\//, '/');
  if (glob.includes('{')) return glob;
  return glob.replace(routePart, (part) => `{${part},${part.replace(/[[\]]/g, '\\$&')}}`);
}

/** A glob that spells out the way to the folder being searched, without that part. `names` are the folder's. */
export function fromFolder(glob: string, names: string[]): string {
  const start = names.map((name) => `${name}/`).find((prefix) => glob.startsWith(prefix));
  return start === undefined ? glob : `./${glob.slice(start.length)}`;
}

/** The plain folders at the start of a glob say where to look, and so what is read. */
export function splitGlob(
  pattern: string,
  workspace: string,
  path: string,
): { folder: string; rest: string } {
  // The workspace's own path is never a glob, whatever is in its name.
  const root = pattern.startsWith(`${workspace}/`) ? `${workspace}/` : '';
  const base = root + (/^[^*?[{\\!]*\//.exec(pattern.slice(root.length))?.[0] ?? '');
  const folder = isAbsolute(base) ? base : `${path}/${base}`;
  return { folder, rest: base ? `./${pattern.slice(base.length) || '**'}` : pattern };
}
