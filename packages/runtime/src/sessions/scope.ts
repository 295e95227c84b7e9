import type { ListedRule, RuleSource, SessionEvent } from '@countersign/protocol';
import { compileRules, type RuleSet } from '../policy/rule-set.ts';
import { waitingCallIds } from '../store/calls.ts';
import { loadRules, loadValues } from '../store/scopes.ts';
import { sessionOfScope } from '../store/sessions.ts';
import type { Store } from '../store/store.ts';
import type { StoredEvent } from '../store/transaction.ts';

const policyKeys = /^(mode|modeChosenOver|panic|run:.*|toolOff:.*)$/;

/** Most sessions have none of their own, and even an empty index takes some kilobytes. */
const noRules = compileRules([], 'session');

export const changesPolicy = (event: SessionEvent): boolean =>
  event.type === 'rules' || (event.type === 'state' && policyKeys.test(event.key));

/** The rules and state of a session, a workspace or a user, kept up to date from events. */
export class ScopeMirror {
  readonly key: string;
  readonly rules = new Map<string, ListedRule>();
  readonly state = new Map<string, unknown>();
  /** The ids of a session's waiting calls, whichever process asked. */
  readonly waiting = new Set<string>();
  readonly listeners = new Set<(event: StoredEvent) => void>();
  readonly loaded: Promise<this>;
  /** No event after this one has changed a verdict. */
  policyVersion: number;
  readonly #source: RuleSource;
  #ruleSet: RuleSet | undefined;
  /** Events that arrive during the load. Each sets a value outright, so applying one twice does no harm. */
  #early: SessionEvent[] | undefined = [];

  constructor(store: Store, key: string, source: RuleSource) {
    this.key = key;
    this.#source = source;
    this.policyVersion = store.seq;
    this.loaded = this.#load(store);
  }

  get ruleSet(): RuleSet {
    if (this.rules.size === 0) return noRules;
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

  async #load(store: Store): Promise<this> {
    const sessionId = sessionOfScope(this.key);
    const [rules, state, waiting] = await Promise.all([
      loadRules(store, this.key),
      loadValues(store, 'state', this.key),
      sessionId === undefined ? [] : waitingCallIds(store, sessionId),
    ]);
    for (const rule of rules) this.rules.set(rule.id, rule);
    for (const [key, value] of state) this.state.set(key, value);
    for (const id of waiting) this.waiting.add(id);
    for (const event of this.#early ?? []) this.#apply(event);
    this.#early = undefined;
    return this;
  }

  #apply(event: SessionEvent): void {
    if (changesPolicy(event)) this.policyVersion = event.seq;
    if (event.type === 'call') {
      if (event.call.approval) this.waiting.add(event.call.id);
      else this.waiting.delete(event.call.id);
    } else if (event.type === 'state') {
      if (event.value === null) this.state.delete(event.key);
      else this.state.set(event.key, event.value);
    } else if (event.type === 'rules') {
      for (const rule of event.added) this.rules.set(rule.id, rule);
      for (const id of event.removed) this.rules.delete(id);
      this.#ruleSet = undefined;
    }
  }
}
