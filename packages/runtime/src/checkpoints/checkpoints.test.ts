import { expect, test } from 'vitest';
import { project } from '../../../../test/support/rewind-project.ts';
import { served } from '../../../../test/support/served.ts';

test('one call is undone from its card, unless its file has changed again', async () => {
  const { session, edit, run, read } = await project({ a: '1', b: '1' });
  await run('printf 2 > a', 'first');
  await edit('b', '1', '2', 'second');
  await edit('b', '2', '3', 'third');
  const marks = () =>
    Promise.all(['first', 'second', 'third'].map(async (id) => (await session.getCall(id))?.undo));

  expect((await session.undo('second')).kept).toEqual([{ path: 'b', reason: 'changed' }]);
  const { undoId } = await session.undo('first');
  expect([read('a'), read('b'), await marks()]).toEqual(['1', '3', ['done', 'available', 'available']]);
  await session.rewind(undoId);
  expect([read('a'), await marks()]).toEqual(['2', ['available', 'available', 'available']]);
  expect((await session.audit({ kind: 'rewind' })).rows.slice(0, 2)).toMatchObject([
    { outcome: 'done', reason: '1 restored, 0 kept' },
    { outcome: 'started', reason: '1 to restore' },
  ]);
});

test('the conversation rewinds apart from the files, and comes back', async () => {
  const { session, edit, read, question } = await project(
    { a: '1' },
    { rules: [{ action: 'ask', tool: 'write_file' }] },
  );
  const say = (text: string) => session.conversation.put({ id: text, role: 'user', text });
  const said = async () => (await session.conversation.list()).map(({ message }) => message.text);
  await say('one');
  const { id } = await session.checkpoint('two');
  await say('two');
  await edit('a', '1', '2');
  const waiting = session.call('write_file', { path: 'b', content: '' });
  await question();

  expect((await session.previewRewind(id)).conversation).toEqual({ messages: 1, calls: 2 });
  const first = await session.rewind(id, { conversation: true });
  expect([await said(), read('a'), (await waiting).status]).toEqual([['one'], '2', 'cancelled']);
  await say('other');
  const second = await session.rewind(first.undoId, { conversation: true });
  expect(await said()).toEqual(['one', 'two']);
  await session.rewind(second.undoId, { conversation: true });
  expect(await said()).toEqual(['one', 'other']);
});

test('an approver can rewind over HTTP and read its diff, and an agent cannot', async () => {
  const { runtime, edit, read, checkpoint } = await project({ a: 'one\n' });
  const { post, tokens } = await served(runtime);
  const checkpointId = await checkpoint();
  await edit('a', 'one', 'two');
  expect((await post(tokens.agent, 'rewind.apply', { checkpointId })).status).toBe(403);
  const [file] = (await post(tokens.approver, 'rewind.preview', { checkpointId })).body.files;
  expect(file).toMatchObject({ path: 'a', added: 1, removed: 1 });
  const rows = await post(tokens.approver, 'diff.rows', {
    before: file.before,
    after: file.after,
    path: 'a',
  });
  expect(rows.status).toBe(200);
  await post(tokens.approver, 'rewind.apply', { checkpointId });
  expect(read('a')).toBe('one\n');
});
