import { join } from 'node:path';
import react from '@vitejs/plugin-react';
import { defineConfig } from 'vite';

export default defineConfig({
  root: join(import.meta.dirname, 'src/page'),
  plugins: [react()],
  build: {
    outDir: join(import.meta.dirname, 'dist/page'),
    emptyOutDir: true,
    // The page's CSP takes scripts and styles from files only.
    assetsInlineLimit: 0,
    // It is served from this machine.
    chunkSizeWarningLimit: 1000,
  },
});
