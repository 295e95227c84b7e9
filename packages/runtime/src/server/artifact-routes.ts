import { Hono } from 'hono';
import type { RuntimeCore } from '../runtime-core.ts';

export function artifactRoutes(_runtime: RuntimeCore): Hono {
  return new Hono();
}
