import { initialLimit, initialSize } from '../support/initial-size.ts';
import type { Benchmark } from './measure.ts';

const kilobytes = async (...names: string[]) =>
  (await initialSize(['CountersignProvider', ...names])).bytes / 1000;

const benchmark: Benchmark = async () => [
  {
    work: 'Initial JavaScript: provider, card, diff and pill; gzip, without React',
    ours: await kilobytes('ApprovalCard', 'DiffPreview', 'AttentionPill'),
    unit: 'kB',
    target: { under: initialLimit / 1000 },
  },
  {
    work: 'Initial JavaScript: provider and hooks alone',
    ours: await kilobytes('usePendingApprovals'),
    unit: 'kB',
  },
];
export default benchmark;
