import { joinRuns } from './wildcards.ts';

interface Entry<Value> {
  expression: RegExp;
  value: Value;
}

interface Node<Value> {
  next: Map<number, Node<Value>>;
  entries: Entry<Value>[];
}

/**
 * Finds the patterns that match a text without trying them all. Each is filed under a piece of literal text
 * that all its matches contain, and is tried only on texts that contain that piece.
 */
export class GlobIndex<Value> {
  readonly #root: Node<Value> = { next: new Map(), entries: [] };
  readonly #uses = new Map<string, number>();

  add(expression: RegExp, literals: readonly string[], value: Value): void {
    const uses = (literal: string): number => this.#uses.get(literal) ?? 0;
    const [rarest = ''] = literals
      .filter((literal) => literal !== '')
      .sort((a, b) => uses(a) - uses(b) || b.length - a.length);
    this.#uses.set(rarest, uses(rarest) + 1);
    let node = this.#root;
    for (let at = 0; at < rarest.length; at++) {
      node = node.next.getOrInsert(rarest.charCodeAt(at), { next: new Map(), entries: [] });
    }
    node.entries.push({ expression, value });
  }

  /** Adds a pattern in which `*` stands for any text. */
  addWildcard(pattern: string, value: Value): void {
    const literals = pattern.split(/\*+/);
    this.add(new RegExp(`^${joinRuns(literals.map(RegExp.escape), '.')}$`, 's'), literals, value);
  }

  /** Appends the value of every matching pattern to `found`. */
  collect(text: string, found: Value[]): void {
    const root = this.#root;
    for (const entry of root.entries) if (entry.expression.test(text)) found.push(entry.value);
    if (root.next.size === 0) return;
    let tried: Set<Node<Value>> | undefined;
    for (let start = 0; start < text.length; start++) {
      let node = root.next.get(text.charCodeAt(start));
      for (let at = start + 1; node; at++) {
        if (node.entries.length > 0 && !tried?.has(node)) {
          tried = (tried ?? new Set()).add(node);
          for (const entry of node.entries) if (entry.expression.test(text)) found.push(entry.value);
        }
        node = at < text.length ? node.next.get(text.charCodeAt(at)) : undefined;
      }
    }
  }
}
