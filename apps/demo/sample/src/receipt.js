import { describeItem, total } from './cart.js';
import { formatCents } from './money.js';

export function receipt(items, percent) {
  return [...items.map(describeItem), `Total  ${formatCents(total(items, percent))}`].join('\n');
}
