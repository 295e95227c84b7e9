import { costReportSchema } from '@countersign/protocol';
import { defineTool, type Runtime, say, type Tool } from '@countersign/runtime';
import { z } from 'zod';
import { reportCost } from '../cost.ts';
import type { Price } from '../options.ts';

const money = (usd: number | null): string => (usd === null ? 'unknown' : `$${usd.toFixed(4)}`);

export function costReport(runtime: Pick<Runtime, 'openSession'>, prices: Record<string, Price>): Tool {
  return defineTool({
    name: 'cost_report',
    description: "Report today's cost in US dollars, tokens and requests, for each model.",
    guide:
      'Use cost_report when asked what the work has cost. An unknown cost is not zero: the model has no price set.',
    sideEffect: 'none',
    input: z.strictObject({}),
    output: costReportSchema,
    plan: () => ({ summary: say('agent.cost', "Report today's cost") }),
    async execute({ sessionId }) {
      const report = await reportCost(await runtime.openSession({ id: sessionId }), prices);
      const lines = report.models.map(
        ({ model, usd, inputTokens, outputTokens, calls }) =>
          `- ${model}: cost ${money(usd)}, tokens in ${inputTokens}, tokens out ${outputTokens}, requests ${calls}`,
      );
      return { text: [`Cost on ${report.day}: ${money(report.usd)}`, ...lines].join('\n'), data: report };
    },
  });
}
