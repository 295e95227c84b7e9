import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';
import { parseArgs } from 'node:util';
import type { Row } from './measure.ts';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { commands: { type: 'string' }, 'in-process': { type: 'boolean' } },
});

const all = readdirSync(import.meta.dirname).flatMap((file) => file.match(/^(.+)\.bench\.ts$/)?.[1] ?? []);
const unknown = positionals.filter((name) => !all.includes(name));
if (unknown.length > 0) {
  console.error(`There is no benchmark named ${unknown.join(', ')}. Pick from: ${all.join(', ')}.`);
  process.exit(2);
}

const figure = (value: number) =>
  Number(value.toPrecision(3)).toLocaleString('en', { maximumFractionDigits: 4 });

function judge({ ours, peer, target, unit }: Row): string[] {
  const ratio = ours / (peer?.value ?? Number.NaN);
  const met = (holds: boolean) => (holds ? 'met' : 'MISSED');
  if (!target) return [peer ? `${figure(ratio)}×` : '', '', ''];
  if ('under' in target) return ['', `at most ${target.under} ${unit}`, met(ours <= target.under)];
  const speed = ratio > 1 ? `${figure(ratio)}× slower` : `${figure(1 / ratio)}× faster`;
  if ('faster' in target) return [speed, `${target.faster}× faster`, met(1 / ratio >= target.faster)];
  if ('times' in target)
    return [`${figure(ratio)}×`, `at least ${target.times}×`, met(ratio >= target.times)];
  return [`${figure(ratio)}×`, `within ${figure(target.within)}×`, met(ratio <= target.within)];
}

if (values['in-process']) {
  const { default: benchmark } = await import(`./${positionals[0]}.bench.ts`);
  for (const row of (await benchmark(values)) as Row[]) {
    const peer = row.peer ? `${figure(row.peer.value)} ${row.unit} (${row.peer.name})` : '';
    console.log(`| ${[row.work, `${figure(row.ours)} ${row.unit}`, peer, ...judge(row)].join(' | ')} |`);
  }
} else {
  console.log(`Node ${process.version}, ${availableParallelism()} cores of ${cpus()[0].model}\n`);
  console.log('| Work | Countersign | Beside | Ratio | Target | |\n| --- | --- | --- | --- | --- | --- |');
  // A process for each, so that no benchmark inherits the heap or the warm code of another.
  for (const name of positionals.length > 0 ? positionals : all) {
    const commands = values.commands ? ['--commands', values.commands] : [];
    const command = [
      ...process.execArgv,
      '--expose-gc',
      import.meta.filename,
      name,
      '--in-process',
      ...commands,
    ];
    try {
      execFileSync(process.execPath, command, { stdio: 'inherit' });
    } catch {
      console.error(`The benchmark ${name} failed.`);
      process.exitCode = 1;
    }
  }
}
