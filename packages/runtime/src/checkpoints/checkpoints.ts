import type { CallPlan } from '../calls/plan.ts';
import type { RuntimeCore } from '../runtime-core.ts';
import type { SessionCore } from '../sessions/session-core.ts';
import type { Transaction } from '../store/transaction.ts';
import type { Tool } from '../tools/tool.ts';

export interface Watch {
  /** Runs in the transaction that records "started". */
  record(tx: Transaction): Promise<void>;
  /** Says whether the call can be undone. Never rejects. */
  end(): Promise<boolean>;
}

export class Checkpoints {
  readonly tools: Tool[] = [];

  constructor(_runtime: RuntimeCore) {}

  async follow(
    _core: SessionCore,
    _call: CallPlan & { callId: string; readOnly: boolean },
  ): Promise<Watch | undefined> {
    return undefined;
  }

  async prune(_before: number): Promise<void> {}

  async close(): Promise<void> {}
}
