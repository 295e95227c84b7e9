import { useQuery } from '@countersign/react';
import type { ReactNode } from 'react';

const compact = new Intl.NumberFormat('en', { notation: 'compact' });
const money = (usd: number | null): string =>
  usd === null ? 'Cost unknown' : `$${usd.toFixed(usd > 0 && usd < 0.1 ? 4 : 2)}`;

export function Cost(): ReactNode {
  const report = useQuery(
    'turns.cost',
    {},
    { refreshOn: (event) => event.type !== 'call' || Boolean(event.call.approval) },
  ).data;
  if (!report) return null;
  const tokens = report.models.reduce(
    (sum, { inputTokens, outputTokens }) => sum + inputTokens + outputTokens,
    0,
  );
  const byModel = report.models.map(({ model, usd, calls }) => `${model}: ${money(usd)}, requests: ${calls}`);
  return (
    <small title={byModel.join('\n')}>
      {money(report.usd)} · {compact.format(tokens)} tokens today
    </small>
  );
}
