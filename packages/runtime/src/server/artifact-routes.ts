import { Hono } from 'hono';
import { frameHeaders } from '../artifacts/frame-headers.ts';
import type { RuntimeCore } from '../runtime-core.ts';

const pageTimeoutMs = 30_000;

export function artifactRoutes(runtime: RuntimeCore): Hono {
  const { compiler, tickets } = runtime.toolsets.artifacts;
  return new Hono().get('/:ticket', async (c) => {
    const ticket = runtime.closing ? undefined : tickets.find(c.req.param('ticket'));
    if (!ticket) return c.body('This preview has expired. Reload it from its panel.', 404, frameHeaders);
    const page = await compiler.page(ticket.kind, await ticket.read(), AbortSignal.timeout(pageTimeoutMs));
    return c.body(page, 200, frameHeaders);
  });
}
