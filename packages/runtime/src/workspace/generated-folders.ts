/** Folders of version control, dependencies and caches, wherever they stand. Nobody's own work is in them. */
export const machineFolders: ReadonlySet<string> = new Set([
  '.git',
  '.hg',
  '.svn',
  'node_modules',
  '.venv',
  '__pycache__',
  '.mypy_cache',
  '.pytest_cache',
  '.tox',
  '.gradle',
  '.next',
  '.nuxt',
  '.svelte-kit',
  '.turbo',
]);

/** Those, and folders that usually hold the output of a build. */
export const generatedFolders: ReadonlySet<string> = new Set([
  ...machineFolders,
  'dist',
  'build',
  'coverage',
  'target',
  'venv',
  '.cache',
]);
