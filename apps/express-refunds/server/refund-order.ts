import { defineTool, type Tool } from '@countersign/runtime';
import { z } from 'zod';
import { dollars, findOrder, type Order } from './orders.ts';

function refundable(orderId: string, cents: number): Order {
  const order = findOrder(orderId);
  const left = order.paidCents - order.refundedCents;
  if (cents > left) throw new Error(`Only ${dollars(left)} of order ${orderId} is left to refund.`);
  return order;
}

export const refundOrder: Tool = defineTool({
  name: 'refund_order',
  description: 'Refund all or part of an order',
  input: z.object({
    orderId: z.string().describe('The number of the order'),
    cents: z.int().positive().describe('The amount, in cents'),
  }),
  sideEffect: 'irreversible',
  // The card shows what the shop knows of the order, and not what the caller says about it.
  plan({ orderId, cents }) {
    const { item, paidCents, refundedCents } = refundable(orderId, cents);
    return {
      summary: `Refund ${dollars(cents)} on order ${orderId}`,
      preview: {
        kind: 'fields',
        fields: { Item: item, Paid: dollars(paidCents), 'Refunded so far': dollars(refundedCents) },
      },
      // If another refund lands while this one waits, the card is withdrawn and asks again.
      boundTo: String(refundedCents),
    };
  },
  execute({ input: { orderId, cents } }) {
    refundable(orderId, cents).refundedCents += cents;
    return `Refunded ${dollars(cents)} on order ${orderId}.`;
  },
});
