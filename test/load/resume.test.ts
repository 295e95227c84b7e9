import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { setTimeout as delay } from 'node:timers/promises';
import { createClient } from '@countersign/react/client';
import { describe, expect, it, onTestFinished } from 'vitest';
import { fixture } from '../support/fixture.ts';
import { probe } from '../support/probe.ts';
import { seeded } from '../support/random.ts';
import { served } from '../support/served.ts';
import { eachStore } from '../support/stores.ts';

/** Passes connections on to a port, and cuts each after a random number of bytes, even within a frame. */
async function cuttingProxy(port: number, bytesBeforeCut: () => number) {
  let cuts = 0;
  const proxy = createServer((client) => {
    const upstream = connect(port, '127.0.0.1');
    let left = bytesBeforeCut();
    client
      .on('error', () => {})
      .on('close', () => upstream.destroy())
      .pipe(upstream);
    upstream.on('error', () => {}).on('close', () => client.end());
    upstream.on('data', (data) => {
      client.write(data.subarray(0, left));
      left -= data.length;
      if (left > 0) return;
      cuts++;
      upstream.destroy();
    });
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void proxy.close());
  return { url: `http://127.0.0.1:${proxy.address().port}`, cuts: () => cuts };
}

const stateOf = (client) => ({
  items: client.get('timeline').map(({ kind, id }) => client.get(`${kind}:${id}`)),
  pending: client.get('pending'),
  plan: client.get('state:plan'),
});

describe.each(eachStore())('$name', ({ create }) => {
  it('brings a client whose socket is cut at random moments to the state of one that stayed', async () => {
    const { below, pick } = await seeded(7);
    const { runtime, session, answer } = await fixture({
      tools: [probe().tool],
      store: (await create()).store,
    });
    const { url, port, tokens } = await served(runtime);
    let cutting = true;
    const proxy = await cuttingProxy(port, () => (cutting ? 800 + below(20_000) : Number.POSITIVE_INFINITY));
    const [steady, cut] = [url, proxy.url].map((to) =>
      createClient({ url: to, token: tokens.viewer, sessionId: 'main' }),
    );
    for (const client of [steady, cut]) {
      onTestFinished(client.connect());
      await expect.poll(() => client.get('connection').status).toBe('open');
    }

    const steps = [
      (n) => void session.call('probe', { n }),
      async () => (await session.pending()).length > 0 && answer({ decision: pick(['allow', 'deny']) }),
      (n) => session.conversation.put({ id: `m${below(n + 1)}`, role: 'user', text: `${n}` }),
      (n) => session.setState('plan', [{ step: `${n}`, status: 'pending' }]),
    ];
    for (let n = 0; proxy.cuts() < 4; n++) {
      await pick(steps)(n);
      await delay(below(20));
    }
    cutting = false;
    await session.pending();
    await session.setState('plan', []);

    await expect.poll(() => steady.get('state:plan')).toEqual([]);
    await expect.poll(() => JSON.stringify(stateOf(cut)) === JSON.stringify(stateOf(steady))).toBe(true);
    expect(stateOf(cut).pending).toEqual(JSON.parse(JSON.stringify(await session.pending())));
  });
});
