import { setTimeout } from 'node:timers/promises';
import { parseDiffFromFile } from '@pierre/diffs';
import { inputs, type Texts } from './diff/inputs.ts';
import { setStage } from './diff/stage.ts';
import type { Timing } from './diff/stopwatch.ts';
import { type Benchmark, median, type Row } from './measure.ts';

/** No one configuration is its fastest at everything, so each row is set beside the better of these. */
const pierreAtBest = {
  'its Wasm highlighter': 'pierre/?highlighter=highlights',
  'its Wasm highlighter in a worker': 'pierre/?highlighter=highlights&worker',
};
const pierreWithShiki = 'pierre/?highlighter=shiki-wasm&worker';

/** The first four inputs have targets, and more rounds. */
const judged = Object.keys(inputs).slice(0, 4);
const rounds = 5;
const patience = 2500;

type Sample = Timing & { total: number };

function parsed({ before, after }: Texts) {
  const start = performance.now();
  const diff = parseDiffFromFile(
    { name: 'source.js', contents: before, cacheKey: 'before' },
    { name: 'source.js', contents: after, cacheKey: 'after' },
  );
  return { diff, took: performance.now() - start };
}

const gaveUp = (name: string, value: number) => ({
  name: value < patience ? name : `${name}, given up`,
  value,
});

/** Every sample is the first diff of a new tab, whose code, socket, workers and grammars have loaded. */
const benchmark: Benchmark = async () => {
  const stage = await setStage();
  const rows: Row[] = [];
  try {
    // The first socket sets the runtime's worker warming up.
    await stage.open(stage.ours);
    await setTimeout(6000);

    for (const count of [0, 30]) {
      const floors: number[] = [];
      for (let round = 0; round < rounds; round++) {
        const lines = inputs[judged[0]](round).before.split('\n', count);
        const measure = await stage.open('floor/');
        floors.push((await measure(lines, { patience, colours: false, scroll: false })).firstRow);
      }
      rows.push({
        work: `Diff: the floor, React mounting and painting ${count} plain lines`,
        ours: median(floors),
        unit: 'ms',
      });
    }

    for (const [size, make] of Object.entries(inputs)) {
      const hasTargets = judged.includes(size);
      // Nobody colours a line of 1 MB.
      const colours = !size.includes('MB');
      const trial = { patience, colours, scroll: false };
      const shown = colours ? 'coloured' : 'firstRow';
      const ours: Sample[] = [];
      const theirs = Object.entries(pierreAtBest).map(([name, path]) => ({
        name,
        path,
        samples: [] as Sample[],
      }));
      let withShiki = 0;

      for (let round = 0; round < (hasTargets ? rounds : 1); round++) {
        const texts = make(round);
        const { files, took, timing, withdraw } = await stage.propose(texts, trial);
        const total = took + timing[shown];
        ours.push({ ...(await (await stage.open(stage.ours))(files, { ...trial, scroll: true })), total });
        await withdraw();

        const peer = parsed(texts);
        for (const { path, samples } of theirs) {
          const timing = await (await stage.open(path))(peer.diff, trial);
          samples.push({ ...timing, total: peer.took + timing[shown] });
        }
        if (round === 0 && hasTargets) {
          withShiki = (await (await stage.open(pierreWithShiki))(peer.diff, trial)).coloured;
        }
      }
      const viewer = await (await stage.open('viewer/'))(make(0), { ...trial, colours: false });

      const row = (work: string, figure: keyof Sample, target: Row['target']): Row => {
        const middle = (samples: Sample[]): number => median(samples.map((sample) => sample[figure]));
        const [peer] = theirs
          .map(({ name, samples }) => ({ name: `@pierre/diffs, ${name}`, value: middle(samples) }))
          .sort((a, b) => a.value - b.value);
        return {
          work: `Diff, ${size}: ${work}`,
          ours: middle(ours),
          unit: 'ms',
          peer,
          target: hasTargets ? target : undefined,
        };
      };
      const coloured = row('mount to coloured rows', 'coloured', { faster: 2 });
      const total = row(`two texts to ${colours ? 'coloured ' : ''}rows`, 'total', { faster: 2 });
      rows.push(row('mount to first changed row', 'firstRow', { faster: 4 }));
      if (colours) rows.push(coloured);
      if (hasTargets)
        rows.push({
          ...coloured,
          peer: gaveUp('@pierre/diffs, shiki in a worker', withShiki),
          target: undefined,
        });
      rows.push(
        total,
        {
          ...total,
          peer: gaveUp('react-diff-viewer-continued, uncoloured', viewer.firstRow),
          target: undefined,
        },
        {
          ...row('longest task, mounting or scrolling', 'longestTask', undefined),
          peer: undefined,
          target: { under: 50 },
        },
      );
    }
  } finally {
    await stage.close();
  }
  return rows;
};

export default benchmark;
