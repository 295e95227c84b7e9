import { rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { fixture } from '../support/fixture.ts';
import { served } from '../support/served.ts';

const principals = {
  ann: { id: 'ann', roles: ['approver'], sessions: ['main'] },
  bob: { id: 'bob', roles: ['approver'], sessions: ['bobs'] },
  viewer: { id: 'viewer', roles: ['viewer'], sessions: ['main'] },
};

/** Two sessions of one owner in one workspace: only the principals' lists keep them apart. */
async function gallery() {
  const made = await fixture({ files: { '.env': 'KEY=secret' } });
  await made.runtime.openSession({ id: 'bobs' });
  await made.session.call('artifact_create', { kind: 'html', id: 'page', content: '<p>one</p>' });
  await made.session.call('artifact_update', { id: 'page', content: '<p>two</p>' });
  const authenticate = (request: Request) => principals[request.headers.get('authorization')?.slice(7) ?? ''];
  return { ...made, ...(await served(made.runtime, { authenticate })) };
}

const first = { id: 'page', version: 1 };

test("one principal cannot load another's artifact", async () => {
  const { post, url } = await gallery();
  for (const [name, input] of Object.entries({
    read: first,
    frame: first,
    restore: first,
    rows: { ...first, path: '' },
  })) {
    expect((await post('bob', `artifacts.${name}`, input)).status, name).toBe(403);
    expect((await post('bob', `artifacts.${name}`, input, 'bobs')).status, name).toBe(404);
  }
  expect((await post('bob', 'artifacts.list', {}, 'bobs')).body).toEqual([]);
  expect((await fetch(`${url}/artifacts/page`)).status).toBe(404);
});

test('a frame URL opens one version for a minute, and is no token', async () => {
  const { post, url } = await gallery();
  const { path } = (await post('viewer', 'artifacts.frame', first)).body;
  expect(await (await fetch(url + path)).text()).toContain('<p>one</p>');
  expect((await post(path.split('/').at(-1), 'artifacts.list')).status).toBe(401);

  const now = performance.now.bind(performance);
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => now() + 61_000);
  onTestFinished(() => clock.mockRestore());
  await expect.poll(async () => (await fetch(url + path)).status).toBe(404);
});

test('restoring adds a version, and needs an approver', async () => {
  const { post } = await gallery();
  expect((await post('viewer', 'artifacts.restore', first)).status).toBe(403);
  expect((await post('ann', 'artifacts.restore', first)).body).toEqual({ version: 3 });
  expect((await post('ann', 'artifacts.read', { id: 'page', version: 3 })).body).toEqual({
    content: '<p>one</p>',
  });
  expect((await post('ann', 'artifacts.list')).body[0].versions).toHaveLength(3);
});

test('a version that was swapped for a symlink is not served', async () => {
  const { post, url, workspace } = await gallery();
  const { path } = (await post('ann', 'artifacts.frame', first)).body;
  const file = join(workspace, '.countersign/artifacts/page/v1.html');
  rmSync(file);
  symlinkSync(join(workspace, '.env'), file);
  expect((await post('ann', 'artifacts.read', first)).status).toBe(404);
  expect((await fetch(url + path)).status).toBe(400);
});
