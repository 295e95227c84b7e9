import { once } from 'node:events';
import { describe, expect, it } from 'vitest';
import { fixture } from '../../../../test/support/fixture.ts';
import { allowProbe, probe } from '../../../../test/support/probe.ts';
import { served } from '../../../../test/support/served.ts';
import { eachStore } from '../../../../test/support/stores.ts';

it('cuts off a stranger part way through a large frame', async () => {
  const { connect } = await served((await fixture()).runtime);
  const { socket, closed, frames } = await connect(undefined, { greet: false });
  socket.send('x'.repeat(100_000), { fin: false });
  expect([await closed, frames]).toEqual([1006, []]);
});

it('takes a large frame that follows the hello at once', async () => {
  const { connect, tokens } = await served((await fixture()).runtime);
  const { send, call } = await connect(undefined, { greet: false });
  send({ type: 'hello', version: 1, token: tokens.agent });
  expect((await call('missing', { text: 'x'.repeat(1_000_000) })).error.code).toBe('unknown-tool');
});

it('gives the place of a silent socket to one that logs in', async () => {
  const { connect, tokens } = await served((await fixture()).runtime, { limits: { sockets: 1 } });
  const silent = await connect(undefined, { greet: false });
  const [{ frames }] = await Promise.all([connect(tokens.viewer), once(silent.socket, 'close')]);
  expect(frames[0].type).toBe('welcome');
});

it('limits the sessions that a principal opens, and not its use of known ones', async () => {
  const { post, tokens } = await served((await fixture()).runtime, { limits: { sessionsPerHour: 1 } });
  const statuses = await Array.fromAsync(
    ['a', 'b', 'a'],
    async (id) => (await post(tokens.agent, 'tools.list', {}, id)).status,
  );
  expect(statuses).toEqual([200, 429, 200]);
});

it.each(['.env', 'private/key'])('gives an agent no way to test a guess about %s', async (path) => {
  const rules = [{ action: 'deny', path: 'private/**' }];
  const { runtime } = await fixture({ files: { [path]: 'KEY=abc' }, rules, unattended: true });
  const { post, tokens } = await served(runtime);
  async function guess(text: string) {
    const call = { tool: 'edit_file', input: { path, old_string: text, new_string: '' } };
    const { receipt, ...result } = (await post(tokens.agent, 'calls.submit', call)).body;
    return [(await post(tokens.agent, 'calls.check', call)).body, result, receipt.digest];
  }
  expect(await guess('KEY=a')).toEqual(await guess('KEY=b'));
});

it("shows an owner the audit rows of all their sessions in the workspace, and a guest one session's", async () => {
  const { runtime, session } = await fixture();
  for (const other of [
    session,
    await runtime.openSession({ id: 'second' }),
    await runtime.openSession({ owner: 'b' }),
  ])
    await other.setMode('plan');
  const authenticate = (request: Request) => ({
    id: 'local',
    roles: ['viewer'],
    sessions: request.headers.get('authorization').includes('guest') ? ['main'] : undefined,
  });
  const { post } = await served(runtime, { authenticate });
  const seenBy = async (token) => (await post(token, 'audit.list')).body.rows.map((row) => row.sessionId);
  expect([await seenBy('owner'), await seenBy('guest')]).toEqual([['second', 'main'], ['main']]);
});

describe.each(eachStore())('$name', ({ create }) => {
  it('streams output to the clients of another runtime', async () => {
    const execute = ({ progress, signal }) =>
      new Promise(() => {
        const timer = setInterval(progress, 10, '.');
        signal.onabort = () => clearInterval(timer);
      });
    const one = await fixture({
      tools: [probe({ execute }).tool],
      rules: allowProbe,
      store: (await create()).store,
    });
    const { connect, tokens } = await served((await one.open()).runtime);
    const { send, frames } = await connect(tokens.viewer);
    send({ type: 'subscribe', sessionId: 'main' });
    one.session.call('probe');
    await expect.poll(() => frames.find((frame) => frame.live?.text)?.live.text[0]).toBe('.');
    await one.session.stop();
  });
});
