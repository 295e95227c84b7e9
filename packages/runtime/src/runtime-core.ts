import type { ListedRule } from '@countersign/protocol';
import { PathLocks } from './calls/path-locks.ts';
import { ResultCache } from './calls/result-cache.ts';
import { Checkpoints } from './checkpoints/checkpoints.ts';
import { messageOf } from './countersign-error.ts';
import { DiffService } from './diffs/diff-service.ts';
import type { Hooks, RuntimeOptions, Settings } from './options.ts';
import type { RuleSet } from './policy/rule-set.ts';
import { OpenSessions } from './sessions/open-sessions.ts';
import { listed } from './sessions/rules.ts';
import { Lease } from './store/lease.ts';
import type { Store } from './store/store.ts';
import type { BuiltInToolsets } from './tools/built-in.ts';
import type { Catalogue } from './tools/catalogue.ts';
import { MisspeltTools } from './tools/misspelt-tools.ts';

export interface RuntimeParts {
  options: RuntimeOptions;
  settings: Settings;
  workspace: string;
  dataDir: string;
  hostRuleSet: RuleSet;
  toolsets: BuiltInToolsets;
  tools: Catalogue;
  store: Store;
}

/** What the sessions of one process share. Hosts get a `Runtime`, which hides it. */
export class RuntimeCore {
  readonly options: RuntimeOptions;
  readonly hooks: Hooks;
  readonly settings: Settings;
  readonly workspace: string;
  readonly dataDir: string;
  readonly hostRules: readonly ListedRule[];
  readonly hostRuleSet: RuleSet;
  readonly toolsets: BuiltInToolsets;
  readonly tools: Catalogue;
  readonly store: Store;
  readonly misspelt: MisspeltTools;
  readonly lease: Lease;
  readonly sessions: OpenSessions;
  readonly checkpoints: Checkpoints;
  readonly diffs = new DiffService();
  readonly locks = new PathLocks();
  readonly cache = new ResultCache();
  /** No call starts any more. */
  closing = false;

  constructor(parts: RuntimeParts) {
    this.options = parts.options;
    this.hooks = parts.options;
    this.settings = parts.settings;
    this.workspace = parts.workspace;
    this.dataDir = parts.dataDir;
    this.hostRules = (parts.options.rules ?? []).map((rule) => listed(structuredClone(rule), 'host'));
    this.hostRuleSet = parts.hostRuleSet;
    this.toolsets = parts.toolsets;
    this.tools = parts.tools;
    this.store = parts.store;
    this.misspelt = new MisspeltTools(parts.options.rules ?? [], parts.settings.disabledTools, parts.tools);
    this.lease = new Lease(parts.store, parts.settings.leaseMs);
    this.sessions = new OpenSessions(this);
    this.checkpoints = new Checkpoints(this);
  }

  /** Runs work whose failure must stop nothing else. It is logged, and never thrown. */
  async inBackground(what: string, work: () => Promise<unknown>): Promise<void> {
    try {
      await work();
    } catch (error) {
      if (this.closing) return;
      const log = async (): Promise<unknown> =>
        (this.hooks.logger ?? console).error({ error: messageOf(error) }, `Countersign: ${what} failed`);
      // With a logger that fails, there is nobody left to tell.
      log().catch(() => {});
    }
  }
}
