import * as fc from 'fast-check';

/** A seeded source of choices, so that a failing run can be repeated. */
export async function seeded(seed: number) {
  const numbers = await fc.sample(fc.noBias(fc.nat(2 ** 30)), { seed, numRuns: 65_521 });
  let drawn = 0;
  const below = (limit: number) => numbers[drawn++ % numbers.length] % limit;
  return { below, pick: <Item>(items: readonly Item[]) => items[below(items.length)] };
}
