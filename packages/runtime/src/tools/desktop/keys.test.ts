import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseCombo } from './keys.ts';

const ctrl = ['ctrl', 'Control', 'Control_L', 'rctrl', 'ControlRight'];
const alt = ['alt', 'Option', 'Alt_R', 'left alt'];

test.each([
  ['ctrl+alt+del', [ctrl, alt, ['del', 'Delete', 'KP_Delete']]],
  ['win+l', [['win', 'Super_L', 'meta', 'cmd', 'Windows', 'lwin'], ['l']]],
  ['alt+f4', [alt, ['f4']]],
])('%s is blocked in any order, case or alias, and with more modifiers', (_, aliases) => {
  const spelling = fc
    .tuple(...[...aliases, ['shift', aliases[0][0]]].map((names) => fc.mixedCase(fc.constantFrom(...names))))
    .chain((names) => fc.shuffledSubarray(names, { minLength: names.length }));
  fc.assert(
    fc.property(spelling, fc.constantFrom('+', ' + '), (names, plus) => {
      expect(() => parseCombo(names.join(plus))).toThrow('is blocked');
    }),
    { seed: 1 },
  );
});

test.each([
  ['T+Shift+CTRL', 'shift ctrl t'],
  ['ctrl++', 'ctrl plus'],
  ['+', 'plus'],
  ['Page_Down', 'pagedown'],
  ['ctrl+f4', 'ctrl f4'],
  ['win', 'win'],
])('reads %s', (combo, names) => {
  expect(parseCombo(combo).map((key) => key.name)).toEqual(names.split(' '));
});

test.each(['alt-f4', 'alt+0xffc1', 'a+b', 'ctrl+', '%{F4}', 'a exec id'])('refuses %s', (combo) => {
  expect(() => parseCombo(combo)).toThrow(expect.objectContaining({ code: 'unknown-key' }));
});
