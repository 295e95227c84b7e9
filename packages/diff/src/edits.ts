import { diffArrays } from 'diff';

/** Items `oldFrom` to `oldTo` give way to items `newFrom` to `newTo`. Counted from 0, ends excluded. */
export interface Edit {
  oldFrom: number;
  oldTo: number;
  newFrom: number;
  newTo: number;
}

/** The longest edit script that is searched for outright, in a few milliseconds. */
const shortScript = 128;
/** A longer range is cut into gaps first, since even a search that gives up must read all of it. */
const shortRange = 10_000;
/** Steps of Myers's algorithm that one comparison may spend. A count, since a clock would make hunks vary. */
const stepBudget = 3_000_000;
/** Repetitive input costs its length times that of the script. This bounds the product. */
const scanBudget = 100_000_000;

/** The fewest edits between two sequences, or undefined when finding them would take real work. */
export function findFewEdits(before: string[], after: string[]): Edit[] | undefined {
  const middle = trim(before, after, { oldFrom: 0, oldTo: before.length, newFrom: 0, newTo: after.length });
  return (
    trivial(middle) ??
    (sizeOf(middle) > shortRange ? undefined : shortest(before, after, middle, shortScript))
  );
}

/**
 * The edits between two sequences. The same input always gives the same edits. They are the fewest
 * possible while that is cheap to know, and coarser beyond, so time grows with the input and no faster.
 */
export function findEdits(before: string[], after: string[], budget = stepBudget): Edit[] {
  const few = findFewEdits(before, after);
  if (few) return few;

  let steps = budget;
  return gapsBetweenAnchors(before, after).flatMap((untrimmed) => {
    const gap = trim(before, after, untrimmed);
    const obvious = trivial(gap);
    if (obvious) return obvious;

    // Items that only one side has lengthen the script, but cost nothing to find.
    const free = countUnshared(before.slice(gap.oldFrom, gap.oldTo), after.slice(gap.newFrom, gap.newTo));
    const allowed = Math.floor(Math.max(8, Math.min(Math.sqrt(steps), scanBudget / sizeOf(gap))));
    const edits = shortest(before, after, gap, free + allowed);
    steps = Math.max(0, steps - (edits ? scriptLength(edits) - free : allowed) ** 2);
    return edits ?? [gap];
  });
}

/** The range without the items that both sides start and end with. */
export function trim(before: ArrayLike<string>, after: ArrayLike<string>, range: Edit): Edit {
  let { oldFrom, oldTo, newFrom, newTo } = range;
  while (oldFrom < oldTo && newFrom < newTo && before[oldFrom] === after[newFrom]) {
    oldFrom++;
    newFrom++;
  }
  while (oldFrom < oldTo && newFrom < newTo && before[oldTo - 1] === after[newTo - 1]) {
    oldTo--;
    newTo--;
  }
  return { oldFrom, oldTo, newFrom, newTo };
}

/** The edits of a trimmed range that leaves nothing to search for. */
function trivial(range: Edit): Edit[] | undefined {
  const removed = range.oldTo - range.oldFrom;
  const added = range.newTo - range.newFrom;
  if (removed + added === 0) return [];
  return removed * added <= 1 ? [range] : undefined;
}

function shortest(before: string[], after: string[], range: Edit, maxEditLength: number): Edit[] | undefined {
  const changes = diffArrays(
    before.slice(range.oldFrom, range.oldTo),
    after.slice(range.newFrom, range.newTo),
    { maxEditLength },
  );
  if (!changes) return undefined;
  const edits: Edit[] = [];
  let { oldFrom, newFrom } = range;
  for (const { added, removed, count } of changes) {
    const oldTo = added ? oldFrom : oldFrom + count;
    const newTo = removed ? newFrom : newFrom + count;
    if (added || removed) {
      const last = edits.at(-1);
      if (last?.oldTo === oldFrom && last.newTo === newFrom) Object.assign(last, { oldTo, newTo });
      else edits.push({ oldFrom, oldTo, newFrom, newTo });
    }
    oldFrom = oldTo;
    newFrom = newTo;
  }
  return edits;
}

export function sizeOf({ oldFrom, oldTo, newFrom, newTo }: Edit): number {
  return oldTo - oldFrom + newTo - newFrom;
}

function scriptLength(edits: Edit[]): number {
  return edits.reduce((sum, edit) => sum + sizeOf(edit), 0);
}

function countUnshared(before: string[], after: string[]): number {
  const missingFrom = (others: Set<string>, items: string[]): number =>
    items.filter((item) => !others.has(item)).length;
  return missingFrom(new Set(after), before) + missingFrom(new Set(before), after);
}

interface Anchor {
  oldAt: number;
  newAt: number;
  previous?: Anchor;
}

const absent = -1;
const repeated = -2;

/** Patience diff: items that occur once on each side, in their longest common order, cut the work into gaps. */
function gapsBetweenAnchors(before: string[], after: string[]): Edit[] {
  const seen = new Map<string, Anchor>();
  before.forEach((item, oldAt) => {
    const anchor = seen.get(item);
    if (anchor) anchor.oldAt = repeated;
    else seen.set(item, { oldAt, newAt: absent, previous: undefined });
  });
  after.forEach((item, newAt) => {
    const anchor = seen.get(item);
    if (anchor) anchor.newAt = anchor.newAt === absent ? newAt : repeated;
  });

  const piles: Anchor[] = [];
  for (const anchor of seen.values()) {
    if (anchor.oldAt < 0 || anchor.newAt < 0) continue;
    let low = 0;
    for (let high = piles.length; low < high; ) {
      const middle = (low + high) >> 1;
      if ((piles[middle] as Anchor).newAt < anchor.newAt) low = middle + 1;
      else high = middle;
    }
    anchor.previous = piles[low - 1];
    piles[low] = anchor;
  }

  const gaps: Edit[] = [];
  let oldTo = before.length;
  let newTo = after.length;
  for (let anchor = piles.at(-1); anchor; anchor = anchor.previous) {
    const gap = { oldFrom: anchor.oldAt + 1, oldTo, newFrom: anchor.newAt + 1, newTo };
    if (gap.oldFrom < oldTo || gap.newFrom < newTo) gaps.push(gap);
    oldTo = anchor.oldAt;
    newTo = anchor.newAt;
  }
  gaps.push({ oldFrom: 0, oldTo, newFrom: 0, newTo });
  return gaps.reverse();
}
