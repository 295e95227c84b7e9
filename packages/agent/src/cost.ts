import type { CostReport, Usage } from '@countersign/protocol';
import type { Session } from '@countersign/runtime';
import type { LanguageModelUsage } from 'ai';
import type { Price } from './options.ts';

/** Swedish dates are written as YYYY-MM-DD. */
const today = (): string => new Date().toLocaleDateString('sv');

const prefixOf = (day: string): string => `usage:${day}:`;

/** Tokens are stored and priced when they are read, so a price that is set later covers the whole day. */
export async function recordUsage(session: Session, model: string, used: LanguageModelUsage): Promise<void> {
  const { cacheReadTokens, cacheWriteTokens } = used.inputTokenDetails;
  await session.notes('always').update<Usage>(prefixOf(today()) + model, (sum) => ({
    calls: (sum?.calls ?? 0) + 1,
    inputTokens: (sum?.inputTokens ?? 0) + (used.inputTokens ?? 0),
    cacheReadTokens: (sum?.cacheReadTokens ?? 0) + (cacheReadTokens ?? 0),
    cacheWriteTokens: (sum?.cacheWriteTokens ?? 0) + (cacheWriteTokens ?? 0),
    outputTokens: (sum?.outputTokens ?? 0) + (used.outputTokens ?? 0),
  }));
}

function usdOf(usage: Usage, { input, output, cacheRead = input, cacheWrite = input }: Price): number {
  const { inputTokens, cacheReadTokens, cacheWriteTokens, outputTokens } = usage;
  const uncached = inputTokens - cacheReadTokens - cacheWriteTokens;
  return (
    (uncached * input + cacheReadTokens * cacheRead + cacheWriteTokens * cacheWrite + outputTokens * output) /
    1e6
  );
}

/** Today's usage in all sessions of this session's owner. */
export async function reportCost(session: Session, prices: Record<string, Price>): Promise<CostReport> {
  const day = today();
  const models = (await session.notes('always').list<Usage>(prefixOf(day))).map(([key, usage]) => {
    const model = key.slice(prefixOf(day).length);
    const price = Object.hasOwn(prices, model) ? prices[model] : undefined;
    return { model, ...usage, usd: price ? usdOf(usage, price) : null };
  });
  const usd = models.reduce<number | null>(
    (sum, { usd }) => (sum === null || usd === null ? null : sum + usd),
    0,
  );
  return { day, usd, models };
}
