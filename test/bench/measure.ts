/** One line of the benchmark table. */
export interface Row {
  work: string;
  ours: number;
  unit: string;
  /** What it is compared with, measured in the same run. */
  peer?: { name: string; value: number };
  /** `faster`: peer / ours is at least this. `times`: ours / peer is at least this. `within`: at most. `under`: ours. */
  target?: { faster: number } | { times: number } | { within: number } | { under: number };
}

/** A `*.bench.ts` file exports one of these as its default. */
export type Benchmark = (options: { commands?: string }) => Promise<Row[]>;

export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];
}

/** Median milliseconds of each contender. They take turns, so that noise falls on all alike. */
export async function race(rounds: number, ...contenders: ((round: number) => unknown)[]): Promise<number[]> {
  const warmUp = Math.ceil(rounds / 5);
  const times = contenders.map((): number[] => []);
  for (let round = 0; round < warmUp + rounds; round++) {
    for (const [index, contender] of contenders.entries()) {
      const start = performance.now();
      await contender(round);
      if (round >= warmUp) times[index].push(performance.now() - start);
    }
  }
  return times.map(median);
}
