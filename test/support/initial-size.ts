import { gzipSync } from 'node:zlib';
import type { Rolldown } from 'vite';
import { bundle } from './bundle.ts';

export const initialLimit = 24_000;

/** What a page that uses these exports loads before anything happens, without React: gzipped bytes, and modules. */
export async function initialSize(
  names: string[],
  from = '@countersign/react',
): Promise<{ bytes: number; modules: string[] }> {
  const files = await bundle(`import { ${names} } from '${from}'; console.log(${names});`, {
    build: { rolldownOptions: { external: [/^react(-dom)?(\/|$)/] } },
  });
  const chunks = files.filter((file): file is Rolldown.OutputChunk => file.type === 'chunk');
  const initial = new Set(chunks.filter(({ isEntry }) => isEntry));
  for (const { imports } of initial) {
    for (const chunk of chunks) if (imports.includes(chunk.fileName)) initial.add(chunk);
  }
  return {
    bytes: [...initial].reduce((sum, { code }) => sum + gzipSync(code, { level: 9 }).length, 0),
    modules: [...initial].flatMap(({ modules }) =>
      Object.keys(modules).filter((id) => modules[id].renderedLength > 0),
    ),
  };
}
