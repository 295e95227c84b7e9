/** Calls the shop's own API. Rejects with the server's words when it refuses. */
export async function api<Reply>(method: string, path: string, body?: unknown): Promise<Reply> {
  const response = await fetch(`/api/${path}`, {
    method,
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify(body),
  });
  const reply = await response.json();
  if (!response.ok) throw new Error(reply.error);
  return reply;
}
