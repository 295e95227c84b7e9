import { usePendingApprovals, useSessionEvent } from '@countersign/react';
import { type ReactNode, useCallback, useEffect, useState } from 'react';
import { dollars, type Order } from '../server/orders.ts';
import { api } from './api.ts';

export function Orders(): ReactNode {
  const [orders, setOrders] = useState<Order[]>([]);
  const load = useCallback(() => void api<Order[]>('GET', 'orders').then(setOrders), []);
  useEffect(load, [load]);
  useSessionEvent((event) => event.type === 'call' && event.call.status === 'done' && load());
  const waiting = usePendingApprovals().map(({ input }) => (input as { orderId: string }).orderId);

  return (
    <section>
      <h2>Orders</h2>
      <table>
        <thead>
          <tr>
            <th>Order</th>
            <th className="amount">Paid</th>
            <th className="amount">Refunded</th>
            <td />
          </tr>
        </thead>
        <tbody>
          {orders.map(({ id, item, paidCents, refundedCents }) => (
            <tr key={id}>
              <td>
                <span className="muted">{id}</span> {item}
              </td>
              <td className="amount">{dollars(paidCents)}</td>
              <td className="amount">{dollars(refundedCents)}</td>
              <td className="amount">
                <button
                  type="button"
                  disabled={refundedCents === paidCents || waiting.includes(id)}
                  onClick={() => api('POST', 'refunds', { orderId: id, cents: paidCents - refundedCents })}
                >
                  Ask for refund
                </button>
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}
