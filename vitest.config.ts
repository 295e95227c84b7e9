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

const node = (name: string, include: string[], testTimeout: number) => ({
  ssr: { resolve: { conditions: [source, 'node'] } },
  test: {
    name,
    include,
    testTimeout,
    hookTimeout: 120_000,
    // Workers and child processes inherit it, so they too run the source.
    execArgv: [`--conditions=${source}`],
    expect: { poll: { timeout: 20_000, interval: 10 } },
  },
});

export default defineConfig({
  test: {
    maxWorkers: 2,
    projects: [
      node(
        'node',
        ['{packages,apps}/*/src/**/*.test.ts', 'test/*.test.ts', 'test/{crash,load}/*.test.ts'],
        60_000,
      ),
      node('e2e', ['test/e2e/*.test.ts'], 90_000),
      node('integration', ['test/integration/*.test.ts'], 300_000),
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
