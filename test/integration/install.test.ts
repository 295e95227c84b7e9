import { existsSync, globSync, readFileSync } from 'node:fs';
import { mkdtempDisposable } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { entryPoints, nameInRoot, packageFolders, readManifest } from '../../scripts/packages.ts';
import { root } from '../../scripts/run.ts';
import { run, start } from '../support/as-user.ts';
import { openTab } from '../support/browser.ts';
import { temporaryFolder, writeFiles } from '../support/fixture.ts';
import { pack } from '../support/pack.ts';
import { freePort } from '../support/server-process.ts';

const readme = readFileSync(join(root, 'README.md'), 'utf8');
const firstBlock = (language: string): string =>
  readme.match(RegExp(`^\`\`\`${language}\n(.*?)^\`\`\``, 'ms'))[1];

/** The imports that need no optional peer. */
const coreImports = packageFolders
  .flatMap(entryPoints)
  .map(({ specifier }) => specifier)
  .filter((specifier) => !/\.css$|\/adapters\/|\/postgres$/.test(specifier));

/** A new Vite project outside the checkout. */
async function install(folder: string, installs: string[]): Promise<string> {
  const { devDependencies } = readManifest('.');
  const own = ['react', 'react-dom', 'vite', '@types/node', '@types/react'];
  const dependencies = Object.fromEntries(own.map((name) => [name, devDependencies[name]]));
  writeFiles(folder, { 'package.json': JSON.stringify({ type: 'module', dependencies }) });
  await run(folder, ['npm', 'install', '--prefer-offline', '--no-audit', '--no-fund', ...installs]);
  return folder;
}

// This install builds everything anew and is the longest step of all, so it runs beside the test before its own.
// npm clones the last commit, so it does not see changes that are not committed.
let installedFromGit: Promise<string>;
beforeAll(async () => {
  const folder = await mkdtempDisposable(join(tmpdir(), 'countersign-test-'));
  installedFromGit = install(folder.path, [`git+${pathToFileURL(root)}`]);
  const settled = installedFromGit.catch(() => {});
  return () => settled.then(() => folder.remove());
});

/** Writes an app from the README's two snippets, on free ports. */
async function newApp(folder: string) {
  const [pagePort, serverPort] = await Promise.all([freePort(), freePort()]);
  const snippet = (language: string): string =>
    firstBlock(language).replace(/\b(5173|4100)\b/g, (port) =>
      String(port === '5173' ? pagePort : serverPort),
    );
  writeFiles(folder, {
    'tsconfig.json': JSON.stringify({
      compilerOptions: {
        strict: true,
        noEmit: true,
        skipLibCheck: true,
        module: 'preserve',
        jsx: 'react-jsx',
        types: ['node', 'vite/client'],
      },
      files: ['server.ts', 'src/App.tsx'],
    }),
    'index.html': '<!doctype html><div id="root"></div><script type="module" src="/src/main.tsx"></script>',
    'src/main.tsx': `import { createRoot } from 'react-dom/client';
      import App from './App.tsx';
      createRoot(document.getElementById('root')).render(<App />);`,
    'src/App.tsx': snippet('tsx'),
    'server.ts': snippet('ts'),
  });
  return { folder, port: String(pagePort), env: { XDG_DATA_HOME: temporaryFolder() } };
}
type App = Awaited<ReturnType<typeof newApp>>;

async function expectImports({ folder }: App, specifiers: string[]): Promise<void> {
  const script = `for (const name of ${JSON.stringify(specifiers)}) await import(name)`;
  await run(folder, ['node', '--input-type=module', '--eval', script]);
  expect(globSync('**/node_modules/react/package.json', { cwd: folder })).toHaveLength(1);
}

async function expectDemo({ folder, env }: App): Promise<void> {
  const command = start(folder, ['npx', '--no', 'countersign'], env);
  const { page, problems, button } = await openTab(await command.printed(/Open +(\S+)\n/));
  await page.getByRole('textbox').fill('Fix the failing test');
  await page.keyboard.press('Enter');
  await button('Allow').waitFor();
  expect(problems).toEqual([]);
}

/** An MCP client's configuration has nowhere to install a peer, so the command must bring its own. */
async function expectMcpServer({ folder: cwd, env }: App): Promise<void> {
  const client = new Client({ name: 'test', version: '1' });
  onTestFinished(() => client.close());
  const args = ['mcp', '--no-open'];
  await client.connect(
    new StdioClientTransport({ command: 'node_modules/.bin/countersign', args, cwd, env, stderr: 'ignore' }),
  );
  expect((await client.listTools()).tools.map(({ name }) => name)).toContain('edit_file');
}

async function expectApprovedWrite({ folder, port, env }: App, viteCommand: string): Promise<void> {
  const vite = start(folder, ['npx', '--no', '--', 'vite', viteCommand, '--port', port], env);
  const server = start(folder, ['node', 'server.ts'], env);
  await vite.printed(/Local:/);
  const { page, problems, button } = await openTab(await server.printed(/(http:\S+)\n/));
  await page.locator('[data-cs-part=diff]').getByText('Hello', { exact: true }).waitFor();
  const card = page.locator('[data-cs-approval]');
  expect(await card.evaluate((element) => getComputedStyle(element).borderTopStyle)).toBe('solid');
  expect(existsSync(join(folder, 'hello.txt'))).toBe(false);
  await button('Allow').click();
  await server.printed(/^done/m);
  expect(readFileSync(join(folder, 'hello.txt'), 'utf8')).toBe('Hello\n');
  expect(problems).toEqual([]);
}

test("from tarballs, the command serves the demo and the README's app approves a write", async () => {
  const tarballs = (await pack(temporaryFolder())).map(({ path }) => path);
  const app = await newApp(await install(temporaryFolder(), tarballs));
  await expectImports(app, coreImports);
  await run(app.folder, [join(root, 'node_modules/.bin/tsc')]);
  await expectDemo(app);
  await run(app.folder, ['npx', '--no', 'vite', 'build']);
  await expectApprovedWrite(app, 'preview');
});

test("from a git URL, the command serves the demo and the README's app approves a write", async () => {
  const app = await newApp(await installedFromGit);
  await expectImports(app, coreImports.map(nameInRoot));
  await expectDemo(app);
  await expectMcpServer(app);
  await expectApprovedWrite(app, 'dev');
}, 600_000);
