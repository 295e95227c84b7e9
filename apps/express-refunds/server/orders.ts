export interface Order {
  id: string;
  item: string;
  paidCents: number;
  refundedCents: number;
}

/** Stands in for the shop's database. */
export const orders: Order[] = [
  { id: '1041', item: 'Desk lamp', paidCents: 4900, refundedCents: 0 },
  { id: '1042', item: 'Wool blanket', paidCents: 12_900, refundedCents: 0 },
  { id: '1043', item: 'Espresso cups, set of four', paidCents: 3250, refundedCents: 0 },
];

export function findOrder(id: string): Order {
  const order = orders.find((order) => order.id === id);
  if (!order) throw new Error(`There is no order ${id}.`);
  return order;
}

const format = new Intl.NumberFormat('en', { style: 'currency', currency: 'USD' });

export const dollars = (cents: number): string => format.format(cents / 100);
