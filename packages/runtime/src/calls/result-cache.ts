import { LRUCache } from 'lru-cache';
import type { SessionCore } from '../sessions/session-core.ts';
import type { Continuation, Execution, ToolOutput } from '../tools/tool.ts';
import type { CallPlan } from './plan.ts';

const maxCachedChars = 32 * 2 ** 20;

/** Results of the tools that ask for it. It is consulted after the verdict, so it never answers for a denied call. */
export class ResultCache {
  readonly #outputs = new LRUCache<string, string>({
    maxSize: maxCachedChars,
    sizeCalculation: (json, key) => json.length + key.length,
  });

  async through(
    core: SessionCore,
    { tool, digest }: CallPlan,
    execution: Execution<unknown, unknown>,
    onHit: () => void,
  ): Promise<ToolOutput | Continuation<unknown>> {
    if (!tool.cache) return tool.execute(execution);
    const key = JSON.stringify([
      core.id,
      // A search leaves out what may not be read, so its result holds only under the same rules.
      core.policyVersion,
      digest,
      await tool.cache.stateVersion?.(execution.input, execution),
    ]);
    const known = this.#outputs.get(key);
    if (known !== undefined) {
      onHit();
      return JSON.parse(known);
    }
    const output = await tool.execute(execution);
    if (!execution.signal.aborted && output)
      this.#outputs.set(key, JSON.stringify(output), { ttl: tool.cache.ttlMs });
    return output;
  }
}
