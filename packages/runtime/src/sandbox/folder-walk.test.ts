import { expect, onTestFinished, test, vi } from 'vitest';
import { temporaryFolder, writeFiles } from '../../../../test/support/fixture.ts';
import { FolderWalk } from './folder-walk.ts';

test('finds a secret that appears in a folder that it has seen before', async () => {
  const workspace = temporaryFolder();
  writeFiles(workspace, { 'a/b/plain': '', 'a/.aws/config': '', 'node_modules/p/test.pem': '' });
  const walk = new FolderWalk(workspace);
  const secrets = async () =>
    (await walk.listings(new AbortController().signal)).flatMap((listing) => listing.secrets);
  const clock = vi.spyOn(Date, 'now').mockReturnValue(Date.now() + 60_000);
  onTestFinished(() => clock.mockRestore());
  expect(await secrets()).toEqual([`${workspace}/a/.aws/config`]);

  // The mocked clock lets a listing be kept within the tick of its last change, so write until the time moves on.
  let attempt = 0;
  const addAndLook = () => {
    writeFiles(workspace, { 'a/b/.env': '', [`a/b/${attempt++}`]: '' });
    return secrets();
  };
  await expect.poll(addAndLook).toContain(`${workspace}/a/b/.env`);
});
