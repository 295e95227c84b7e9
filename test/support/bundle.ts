import { join } from 'node:path';
import {
  build,
  defaultClientConditions,
  defaultServerConditions,
  type InlineConfig,
  mergeConfig,
  type Rolldown,
} from 'vite';

const root = join(import.meta.dirname, '../..');

export type Bundle = (Rolldown.OutputChunk | Rolldown.OutputAsset)[];

/** What a server would send for each path. */
export function filesOf(bundled: Bundle): Map<string, string | Uint8Array> {
  return new Map(
    bundled.map((file) => [`/${file.fileName}`, file.type === 'chunk' ? file.code : file.source]),
  );
}

/** Bundles a module of TSX against the packages' source, in memory, as a host's build would. Its entry is `main.js`. */
export async function bundle(source: string, config: InlineConfig = {}): Promise<Bundle> {
  const entry = join(root, 'test/host-entry.tsx');
  const { mode = 'production' } = config;
  const base: InlineConfig = {
    root,
    configFile: false,
    logLevel: 'error',
    define: { 'process.env.NODE_ENV': JSON.stringify(mode) },
    oxc: { jsx: { runtime: 'automatic', development: false } },
    resolve: { conditions: ['countersign-source', ...defaultClientConditions] },
    ssr: { resolve: { conditions: ['countersign-source', ...defaultServerConditions] }, noExternal: true },
    worker: { format: 'es' },
    plugins: [
      {
        name: 'host-entry',
        enforce: 'pre',
        resolveId: (id) => (id === entry ? id : undefined),
        load: (id) => (id === entry ? source : undefined),
      },
    ],
    build: {
      write: false,
      minify: mode === 'production',
      cssCodeSplit: false,
      reportCompressedSize: false,
      rolldownOptions: {
        input: entry,
        output: { entryFileNames: 'main.js', assetFileNames: '[name][extname]' },
        onwarn: (warning, warn) => warning.code !== 'MODULE_LEVEL_DIRECTIVE' && warn(warning),
      },
    },
  };
  return ((await build(mergeConfig(base, config))) as Rolldown.RolldownOutput).output;
}
