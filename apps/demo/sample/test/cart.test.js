import assert from 'node:assert/strict';
import { test } from 'node:test';
import { subtotal, total } from '../src/cart.js';
import { receipt } from '../src/receipt.js';

const tea = { name: 'Tea', cents: 350, quantity: 2 };
const jam = { name: 'Jam', cents: 499, quantity: 1 };

test('the subtotal counts quantities', () => {
  assert.equal(subtotal([tea, jam]), 1199);
});

test('a discount is a percentage, rounded to a cent', () => {
  assert.equal(total([jam], 10), 449);
});

test('a receipt lists the items and the total', () => {
  assert.equal(receipt([jam]), '1 x Jam  $4.99\nTotal  $4.99');
});
