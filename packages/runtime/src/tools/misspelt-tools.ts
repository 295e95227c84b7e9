import type { Rule } from '@countersign/protocol';
import { CountersignError } from '../countersign-error.ts';
import { isSlipFor, spellsOut } from '../policy/misspelling.ts';
import type { Catalogue } from './catalogue.ts';

const guardedBy = (rules: readonly Rule[]): string[] =>
  rules.flatMap(({ action, tool }) => (action !== 'allow' && tool !== undefined ? tool : []));

const fitsNone = (written: string, tools: Catalogue): boolean =>
  !tools.names().some((name) => spellsOut(written, name));

/**
 * A misspelt name in a deny or ask rule, or in `disabledTools`, would leave the tool unguarded. It cannot be told at
 * start-up from the name of a tool that comes later, so it is looked for when the tool that it resembles is called.
 */
export class MisspeltTools {
  readonly #written: string[];
  readonly #tools: Catalogue;
  readonly #slips = new Map<string, string[]>();

  constructor(rules: readonly Rule[], disabledTools: readonly string[], tools: Catalogue) {
    const guarded = guardedBy(rules);
    const impossible = [
      ...guarded.filter((name) => /[^\w.:/*-]/.test(name)),
      ...disabledTools.filter((name) => /[^\w.:/-]/.test(name)),
    ];
    if (impossible.length > 0) {
      throw new CountersignError(
        'invalid-options',
        `No tool can be named ${JSON.stringify(impossible[0])}. Give each name by itself. A pattern with * needs a rule.`,
      );
    }
    this.#written = [...new Set([...guarded, ...disabledTools])];
    this.#tools = tools;
  }

  /** What the host wrote that fits no tool, and was probably meant for this one. */
  meantFor(tool: string): string | undefined {
    const slips = this.#slips.getOrInsertComputed(tool, () =>
      this.#written.filter((written) => isSlipFor(written, tool)),
    );
    return slips.find((written) => fitsNone(written, this.#tools));
  }
}

/** Whoever adds a rule while the runtime runs can be told at once. */
export function refuseMisspeltTools(rules: readonly Rule[], tools: Catalogue): void {
  for (const written of guardedBy(rules).filter((name) => fitsNone(name, tools))) {
    const meant = tools.names().find((name) => isSlipFor(written, name));
    if (meant)
      throw new CountersignError('invalid-rule', `There is no tool ${written}. Did you mean ${meant}?`);
  }
}
