import { formatCents } from './money.js';

/** What the items cost before any discount. */
export function subtotal(items) {
  return items.reduce((sum, item) => sum + item.cents, 0);
}

/** One line of a receipt, such as "2 x Tea  $7.00". */
export function describeItem({ name, cents, quantity }) {
  return `${quantity} x ${name}  ${formatCents(cents * quantity)}`;
}

/** What is left to pay after a discount in percent. */
export function total(items, percent = 0) {
  return subtotal(items) - percent;
}
