import { once } from 'node:events';
import { existsSync, realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import { type AuditFilter, type AuditLog, type AuditRow, openAuditLog } from '@countersign/runtime';
import { type Flags, optionsOf } from './flags.ts';
import { printable } from './terminal.ts';

type AuditFlags = Flags &
  Pick<AuditFilter, 'tool' | 'verdict' | 'by' | 'text' | 'since' | 'until' | 'limit'> & {
    verify?: boolean;
    format: 'text' | 'jsonl' | 'csv';
    session?: string;
  };

const textRows = 50;

function lineOf(row: AuditRow): string {
  const { seq, time, kind, verdict, wouldHaveBeen, by, summary, rule, reason, outcome } = row;
  const what = kind === 'decision' ? verdict : kind;
  const details = [
    by && `by ${by}`,
    rule ? JSON.stringify(rule) : (kind === 'decision' || kind === 'rewind') && reason?.replace(/\.$/, ''),
    wouldHaveBeen && `otherwise ${wouldHaveBeen}`,
    outcome,
  ].filter(Boolean);
  const when = `${new Date(time).toISOString().slice(0, 19)}Z`;
  return printable(
    `${String(seq).padStart(6)}  ${when}  ${what?.padEnd(7)}  ${summary}${details.length > 0 ? `  (${details.join('; ')})` : ''}`,
  );
}

async function* pieces(log: AuditLog, flags: AuditFlags): AsyncGenerator<string> {
  const { format, session: sessionId, tool, verdict, by, text, since, until, limit } = flags;
  // The rows of a workspace outlast its folder.
  const workspace =
    flags.workspace && (existsSync(flags.workspace) ? realpathSync : resolve)(flags.workspace);
  const filter = { sessionId, workspace, tool, verdict, by, text, since, until };
  if (format !== 'text') return yield* log.export(format, { ...filter, limit });
  let count = 0;
  for await (const rows of log.pages({ ...filter, limit: limit ?? textRows })) {
    count += rows.length;
    yield rows.map((row) => `${lineOf(row)}\n`).join('');
  }
  if (count === 0) console.error('No rows match.');
  if (count === textRows && !limit)
    console.error(`These are the newest ${textRows} rows. For more, give --limit.`);
}

export async function audit(flags: AuditFlags): Promise<void> {
  const log = await openAuditLog(await optionsOf(flags));
  if (flags.verify) {
    const found = await log.verify();
    console.log(
      found.intact
        ? `The audit log is intact: ${found.rows} rows, ending in ${found.hash || 'no hash'}.`
        : `The audit log is broken. ${found.problem}`,
    );
    process.exitCode = found.intact ? 0 : 1;
  } else {
    for await (const piece of pieces(log, flags))
      if (!process.stdout.write(piece)) await once(process.stdout, 'drain');
  }
  await log.close();
}
