import type { LanguageModel, StopCondition, ToolSet } from 'ai';
import type { Account } from './login.ts';

export interface Assistant {
  model: LanguageModel;
  tools: ToolSet;
  stopWhen: StopCondition<ToolSet>[];
}

declare global {
  /**
   * Set by server.ts. Next bundles each route with its own copy of what it imports, and there must be one
   * runtime, so the routes reach it through this.
   */
  var assistantFor: (account: Account, turnId?: string) => Promise<Assistant>;
}
