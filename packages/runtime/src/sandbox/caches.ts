import { join } from 'node:path';

/** Programs that fail when they cannot write their cache, which lies in the home folder unless they are told. */
const cacheVariables = ['npm_config_cache', 'GOCACHE', 'CCACHE_DIR', 'UV_CACHE_DIR', 'ZIG_GLOBAL_CACHE_DIR'];

/** Points temporary files and caches at a folder that a sandboxed command can write to. */
export function cacheEnvironment(tmp: string): Record<string, string> {
  return Object.fromEntries([
    ...['TMPDIR', 'TMP', 'TEMP'].map((name) => [name, tmp]),
    ...cacheVariables.map((name) => [name, join(tmp, '.cache', name.toLowerCase())]),
  ]);
}
