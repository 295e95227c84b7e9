import { once } from 'node:events';
import { WebSocket } from 'ws';

/** A bare client of the protocol. `frames` holds all that the server sent, except replies to `request`. */
export async function connect(
  url: string,
  token?: string,
  options: { headers?: object; greet?: boolean } = {},
) {
  const socket = new WebSocket(`${url.replace(/^http/, 'ws')}/ws`, { headers: { ...options.headers } });
  const frames = [];
  const replies = new Map();
  const closed = new Promise<number>((resolve) => socket.on('close', resolve));
  let lastId = 0;
  socket.on('error', () => {});
  socket.on('message', (data) => {
    const frame = JSON.parse(String(data));
    const reply = replies.get(frame.id);
    replies.delete(frame.id);
    if (!reply) frames.push(frame);
    else if (frame.error) reply.reject(Object.assign(new Error(frame.error.message), frame.error));
    else reply.resolve(frame.output);
  });
  closed.then(() => {
    for (const reply of replies.values()) reply.reject(new Error('The socket closed.'));
  });
  await once(socket, 'open');

  const send = (frame: unknown) => socket.send(JSON.stringify(frame));
  function request(name: string, input: unknown = {}, sessionId = 'main') {
    const reply = Promise.withResolvers();
    replies.set(++lastId, reply);
    if (socket.readyState === socket.OPEN) send({ type: 'request', id: lastId, name, sessionId, input });
    else reply.reject(new Error('The socket closed.'));
    return reply.promise;
  }
  if (options.greet !== false) {
    send({ type: 'hello', version: 1, token });
    await Promise.race([once(socket, 'message'), closed]);
  }
  return {
    socket,
    frames,
    closed,
    send,
    request,
    /** Makes a call, with an agent's token. */
    call: (tool: string, input: unknown, sessionId?: string) =>
      request('calls.submit', { tool, input }, sessionId),
    close: () => socket.terminate(),
  };
}
