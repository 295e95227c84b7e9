import type { ListedRule, RuleSource, SessionEvent } from '@countersign/protocol';
import { compileRules, type RuleSet } from '../policy/rule-set.ts';
import type { Reader } from '../store/driver.ts';
import { loadRules, loadValues } from '../store/scopes.ts';
import type { StoredEvent } from '../store/transaction.ts';

/** The rules and state of a session, a workspace or a user, kept up to date from events. */
export class ScopeMirror {
  readonly key: string;
  readonly rules = new Map<string, ListedRule>();
  readonly state = new Map<string, unknown>();
  readonly listeners = new Set<(event: StoredEvent) => void>();
  readonly loaded: Promise<this>;
  readonly #source: RuleSource;
  #ruleSet: RuleSet | undefined;
  /** Events that arrive during the load. Each sets a value outright, so applying one twice does no harm. */
  #early: SessionEvent[] | undefined = [];

  constructor(store: Reader, key: string, source: RuleSource) {
    this.key = key;
    this.#source = source;
    this.loaded = this.#load(store);
  }

  get ruleSet(): RuleSet {
    this.#ruleSet ??= compileRules(
      [...this.rules.values()].map(({ rule }) => rule),
      this.#source,
    );
    return this.#ruleSet;
  }

  receive(stored: StoredEvent): void {
    if (this.#early) this.#early.push(stored.event);
    else this.#apply(stored.event);
    for (const listener of this.listeners) listener(stored);
  }

  async #load(store: Reader): Promise<this> {
    const [rules, state] = await Promise.all([
      loadRules(store, this.key),
      loadValues(store, 'state', this.key),
    ]);
    for (const rule of rules) this.rules.set(rule.id, rule);
    for (const [key, value] of state) this.state.set(key, value);
    for (const event of this.#early ?? []) this.#apply(event);
    this.#early = undefined;
    return this;
  }

  #apply(event: SessionEvent): void {
    if (event.type === 'state') {
      if (event.value === null) this.state.delete(event.key);
      else this.state.set(event.key, event.value);
    } else if (event.type === 'rules') {
      for (const rule of event.added) this.rules.set(rule.id, rule);
      for (const id of event.removed) this.rules.delete(id);
      this.#ruleSet = undefined;
    }
  }
}
