import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import type { Offer } from './options.ts';

/** Development builds, because an agent cannot repair "Minified React error #31". */
const reactFiles = {
  react: ['react', 'react.development.js'],
  'react/jsx-runtime': ['react', 'react-jsx-runtime.development.js'],
  'react-dom': ['react-dom', 'react-dom.development.js'],
  'react-dom/client': ['react-dom', 'react-dom-client.development.js'],
  scheduler: ['scheduler', 'scheduler.development.js'],
} as const;

/** The file of each module of React, by import name. */
export function reactModules(): [name: string, path: string][] {
  // From react-dom's own place, so that its React and scheduler are the ones that it was made for.
  const { resolve } = createRequire(createRequire(import.meta.url).resolve('react-dom'));
  return Object.entries(reactFiles).map(([name, [owner, file]]) => {
    const path = join(dirname(resolve(owner)), 'cjs', file);
    // In React 18, react-dom/client only re-exports react-dom.
    return [name, existsSync(path) ? path : resolve(name)];
  });
}

export function offeredImports({ modules, stylesheets }: Offer): string[] {
  const react = Object.keys(reactFiles).filter((name) => name !== 'scheduler');
  return [...react, ...Object.keys(modules), ...Object.keys(stylesheets)];
}
