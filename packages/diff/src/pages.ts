import type { DiffLayout, DiffPage, DiffQuery, DiffRow } from '@countersign/protocol';
import { type Comparison, outline } from './comparison.ts';
import type { Side } from './edit-detail.ts';
import type { Grammar, Highlighter } from './grammar.ts';
import { cutBefore, pieceRange, textAt } from './line.ts';
import { Listing, type Slot, type View } from './listing.ts';
import { Painter } from './painter.ts';

/** Rows that come with the layout: enough to fill a card. */
const firstRows = 32;
/** Milliseconds of colouring in one answer. The rows left over go out plain, to be asked for again. */
const colouringTime = 25;
const openingCharacters = 800;

type Painters = Record<Side, Painter>;

/** Answers queries for the rows of one comparison, and keeps what it has worked out. */
export class DiffPages {
  readonly comparison: Comparison;
  readonly #listings = new Map<View, Listing>();
  readonly #painters = new Map<Grammar, Painters>();
  #plain = false;

  constructor(comparison: Comparison) {
    this.comparison = comparison;
  }

  async page(query: DiffQuery, highlighter?: Highlighter): Promise<DiffPage> {
    const view = query.view ?? 'unified';
    const listing = this.#listings.get(view) ?? new Listing(this.comparison, view);
    this.#listings.set(view, listing);

    const found = highlighter?.grammarFor(query.path);
    const grammar = query.patient ? await found : found;
    const slots = (query.rows ?? firstUnfolded(listing)).flatMap((index) => {
      const slot = listing.slot(index);
      return slot ? { ...slot, index } : [];
    });
    const painters =
      typeof grammar === 'function' ? this.#paint(slots, grammar, highlighter?.guard) : undefined;

    const rows = slots.map((slot) => {
      let uncoloured = grammar instanceof Promise;
      const [row, beside] = sidesOf(slot).map((side): DiffRow => {
        const plain = listing.row(slot, side);
        if (!painters) return plain;
        const colours = painters[side].colours.get(slot[side] as number);
        uncoloured ||= !colours;
        return colours?.length ? { ...plain, colours } : plain;
      });
      return {
        ...(row as DiffRow),
        index: slot.index,
        ...(beside && { beside }),
        ...(uncoloured && { uncoloured }),
      };
    });
    return query.rows ? { rows } : { layout: this.#layout(listing, view), rows };
  }

  #layout({ sections }: Listing, view: View): DiffLayout {
    const { before, after } = this.comparison;
    const { added, removed } = outline(this.comparison);
    const opening = before.length === 0 && view === 'unified' ? openingOf(after) : undefined;
    return {
      added,
      removed,
      lines: Math.max(before.length, after.length),
      sections,
      ...(opening && { opening }),
    };
  }

  /** Colours as many of these rows as time allows. A text that its grammar fails on stays plain from then on. */
  #paint(
    slots: Slot[],
    grammar: Grammar,
    guard: Highlighter['guard'] = (work) => work(),
  ): Painters | undefined {
    if (this.#plain) return undefined;
    const painters = this.#painters.get(grammar) ?? {
      before: new Painter(this.comparison.before, grammar),
      after: new Painter(this.comparison.after, grammar),
    };
    this.#painters.set(grammar, painters);
    const deadline = performance.now() + colouringTime;
    try {
      guard(() => {
        for (const slot of slots) {
          if (slot.edit) painters.before.borrowState(slot.edit.oldFrom, painters.after, slot.edit.newFrom);
          for (const side of sidesOf(slot)) painters[side].paint(slot[side] as number, deadline);
        }
      });
      return painters;
    } catch {
      this.#plain = true;
      return undefined;
    }
  }
}

function sidesOf({ before, after, edit }: Slot): Side[] {
  if (!edit || before === undefined) return ['after'];
  return after === undefined ? ['before'] : ['before', 'after'];
}

function firstUnfolded({ sections }: Listing): number[] {
  const indexes: number[] = [];
  let from = 0;
  for (const { rows, folded } of sections) {
    const wanted = folded === undefined ? Math.min(rows, firstRows - indexes.length) : 0;
    for (let index = from; index < from + wanted; index++) indexes.push(index);
    from += rows;
  }
  return indexes;
}

/** Where the opening of a new file ends, or undefined when it is the whole file. */
function openingOf(lines: string[]): DiffLayout['opening'] {
  const total = lines.reduce((sum, line) => sum + line.length, 0);
  let passed = 0;
  for (const [at, line] of lines.entries()) {
    if (passed + line.length < openingCharacters) {
      passed += line.length;
      continue;
    }
    const text = textAt(lines, at);
    const length = cutBefore(text, openingCharacters - passed);
    const whole = length === text.length;
    const characters = total - passed - (whole ? line.length : length);
    if (characters === 0) return undefined;
    let piece = 0;
    while (pieceRange(text, piece)[1] < length) piece++;
    return {
      rows: at + piece + 1,
      lastLength: length - pieceRange(text, piece)[0],
      characters,
      lines: lines.length - at - (whole ? 1 : 0),
    };
  }
  return undefined;
}
