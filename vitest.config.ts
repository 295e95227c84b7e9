import { storybookTest } from '@storybook/addon-vitest/vitest-plugin';
import { playwright } from '@vitest/browser-playwright';
import { defaultClientConditions } from 'vite';
import { defineConfig } from 'vitest/config';
import { chromiumLaunchOptions } from './test/support/chromium.ts';

const source = 'countersign-source';

const browser = (name: string) => ({
  enabled: true,
  headless: true,
  screenshotFailures: false,
  provider: playwright({ launchOptions: chromiumLaunchOptions() }),
  instances: [{ browser: 'chromium' as const, name }],
});

const patience = { hookTimeout: 120_000, expect: { poll: { timeout: 20_000, interval: 10 } } };

/** Tests that import the packages as they are built, which `npm test` sees to. */
const onBuild = (name: string, testTimeout: number) => ({
  test: {
    ...patience,
    name,
    include: [`test/${name}/*.test.ts`],
    testTimeout,
    server: { deps: { external: [/\/dist\//] } },
  },
});

export default defineConfig({
  test: {
    maxWorkers: 2,
    projects: [
      {
        ssr: { resolve: { conditions: [source, 'node'] } },
        test: {
          ...patience,
          name: 'node',
          include: ['{packages,apps}/*/src/**/*.test.ts', 'test/*.test.ts', 'test/{crash,load}/*.test.ts'],
          testTimeout: 60_000,
          // Workers and child processes inherit it, so they too run the source.
          execArgv: [`--conditions=${source}`],
          // The files share a process, so that the runtime loads once.
          isolate: false,
          unstubEnvs: true,
          restoreMocks: true,
        },
      },
      onBuild('e2e', 90_000),
      onBuild('integration', 300_000),
      {
        resolve: { conditions: [source, ...defaultClientConditions] },
        optimizeDeps: { entries: ['packages/react/src/**/*.{ts,tsx}', '!**/*.test.ts'] },
        test: {
          name: 'browser',
          include: ['packages/react/src/**/*.test.tsx'],
          testTimeout: 60_000,
          expect: { poll: { timeout: 20_000 } },
          browser: browser('browser'),
        },
      },
      {
        plugins: [storybookTest({ configDir: '.storybook' })],
        // The files share a page, so that React, axe and the grammars load once.
        test: { name: 'stories', isolate: false, testTimeout: 60_000, browser: browser('stories') },
      },
    ],
  },
});
