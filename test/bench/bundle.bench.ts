import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { initialLimit, initialSize } from '../support/initial-size.ts';
import type { Benchmark, Row } from './measure.ts';

const kilobytes = async (...names: string[]) =>
  (await initialSize(['CountersignProvider', ...names])).bytes / 1000;

/** It would add some ninety packages to every install, so it is measured only after `npm install --no-save @assistant-ui/react`. */
async function assistantUi(): Promise<Row['peer']> {
  const from = '@assistant-ui/react';
  if (!existsSync(join(import.meta.dirname, '../../node_modules', from))) return undefined;
  const names = [
    'AssistantRuntimeProvider',
    'useExternalStoreRuntime',
    'ThreadPrimitive',
    'MessagePrimitive',
  ];
  return {
    name: 'assistant-ui: provider, thread and message',
    value: (await initialSize(names, from)).bytes / 1000,
  };
}

const benchmark: Benchmark = async () => [
  {
    work: 'Initial JavaScript: provider, card, diff and pill; gzip, without React',
    ours: await kilobytes('ApprovalCard', 'DiffPreview', 'AttentionPill'),
    unit: 'kB',
    peer: await assistantUi(),
    target: { under: initialLimit / 1000 },
  },
  {
    work: 'Initial JavaScript: provider and hooks alone',
    ours: await kilobytes('usePendingApprovals'),
    unit: 'kB',
  },
];
export default benchmark;
