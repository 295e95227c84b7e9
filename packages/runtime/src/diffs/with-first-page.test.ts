import { serverFrameSchema } from '@countersign/protocol';
import { expect, it } from 'vitest';
import { fixture } from '../../../../test/support/fixture.ts';
import { served } from '../../../../test/support/served.ts';

it('sends the first rows with the event of a question, and stores none', async () => {
  const { runtime, session, question } = await fixture();
  const { connect, tokens } = await served(runtime);
  async function follow(since?: number) {
    const client = await connect(tokens.approver);
    client.send({ type: 'subscribe', sessionId: 'main', since });
    await expect.poll(() => client.frames.at(-1).type).toMatch(/snapshot|resumed/);
    return client;
  }
  const tab = await follow();
  const { seq } = tab.frames.at(-1).snapshot;
  session.call('write_file', { path: 'a.txt', content: 'one\ntwo\n' });
  const [file] = (await question()).preview.files;

  // A question does not wait for a worker that is slow to start, so the event is asked for until it has its rows.
  const replayed = async () => (await follow(seq)).frames.findLast(({ event }) => event?.call?.approval);
  await expect.poll(replayed).toHaveProperty('event.call.preview.files.0.firstPage');
  const frame = await replayed();
  const { path, before, after } = file;
  const { layout } = await tab.request('diff.rows', { path, before, after });
  const rows = [{ text: 'one' }, { text: 'two' }];
  expect(frame.event.call.preview.files).toMatchObject([{ ...file, firstPage: { layout, rows } }]);
  expect(serverFrameSchema.parse(frame)).toEqual(frame);

  expect((await question()).preview.files[0]).not.toHaveProperty('firstPage');
  expect((await follow()).frames.at(-1).snapshot.calls[0].preview.files).toEqual([file]);
});
