import { CountersignError } from '../../countersign-error.ts';

export interface Key {
  name: string;
  /** Its name in X11. */
  keysym: string;
  /** Its code in Windows, where some keys are also marked as extended. */
  virtualKey: number;
  extended: boolean;
}

type Row = [names: string, keysym: string, virtualKey: number, extended?: true];

const modifiers: Row[] = [
  ['ctrl control ctl strg', 'Control_L', 0x11],
  ['alt option opt', 'Alt_L', 0x12],
  ['shift', 'Shift_L', 0x10],
  ['win windows super meta cmd command os', 'Super_L', 0x5b, true],
];

const others: Row[] = [
  ['enter return', 'Return', 0x0d],
  ['tab', 'Tab', 0x09],
  ['escape esc', 'Escape', 0x1b],
  ['space spacebar', 'space', 0x20],
  ['backspace', 'BackSpace', 0x08],
  ['delete del kpdelete', 'Delete', 0x2e, true],
  ['insert ins', 'Insert', 0x2d, true],
  ['home', 'Home', 0x24, true],
  ['end', 'End', 0x23, true],
  ['pageup pgup prior', 'Prior', 0x21, true],
  ['pagedown pgdn next', 'Next', 0x22, true],
  ['left arrowleft', 'Left', 0x25, true],
  ['up arrowup', 'Up', 0x26, true],
  ['right arrowright', 'Right', 0x27, true],
  ['down arrowdown', 'Down', 0x28, true],
  ['menu contextmenu apps', 'Menu', 0x5d, true],
  ['printscreen print', 'Print', 0x2c, true],
  ['plus +', 'plus', 0xbb],
  ['equal =', 'equal', 0xbb],
  ['minus -', 'minus', 0xbd],
  ['comma ,', 'comma', 0xbc],
  ['period .', 'period', 0xbe],
  ['slash /', 'slash', 0xbf],
  ['semicolon ;', 'semicolon', 0xba],
  ['grave `', 'grave', 0xc0],
  ['bracketleft [', 'bracketleft', 0xdb],
  ['backslash \\', 'backslash', 0xdc],
  ['bracketright ]', 'bracketright', 0xdd],
  ["apostrophe '", 'apostrophe', 0xde],
  ...Array.from(
    'abcdefghijklmnopqrstuvwxyz0123456789',
    (key): Row => [key, key, key.toUpperCase().charCodeAt(0)],
  ),
  ...Array.from({ length: 12 }, (_, index): Row => [`f${index + 1}`, `F${index + 1}`, 0x70 + index]),
];

/** These lock the screen, close a window or leave the session. The last two kinds do so under X11. */
const blocked = [
  'ctrl alt delete',
  'win l',
  'alt f4',
  'ctrl alt backspace',
  ...Array.from({ length: 12 }, (_, index) => `ctrl alt f${index + 1}`),
].map((combo) => combo.split(' '));

function byName(rows: Row[], spellings: (name: string) => string[]): Map<string, Key> {
  return new Map(
    rows.flatMap(([written, keysym, virtualKey, extended = false]) => {
      const names = written.split(' ');
      const key = { name: names[0] as string, keysym, virtualKey, extended };
      return names.flatMap(spellings).map((name) => [name, key] as const);
    }),
  );
}

const modifierKeys = byName(modifiers, (name) => [
  name,
  ...['l', 'r', 'left', 'right'].flatMap((side) => [side + name, name + side]),
]);
const otherKeys = byName(others, (name) => [name]);

/** Reads `ctrl+shift+t` as keys to press in order, modifiers first. It refuses a blocked combination. */
export function parseCombo(combo: string): Key[] {
  const written = combo.toLowerCase().replace(/[\s_]/g, '');
  const keys = new Set(
    written.split(/(?<=[^+])\+/).map((name) => {
      const key = modifierKeys.get(name) ?? otherKeys.get(name);
      if (key) return key;
      throw new CountersignError(
        'unknown-key',
        `There is no key "${name}". Join names such as ctrl, alt, shift, win, enter, left, f5 or a with +. For text, use desktop_type.`,
      );
    }),
  );
  const names = Array.from(keys, (key) => key.name);
  const refused = blocked.find((needed) => needed.every((name) => names.includes(name)));
  if (refused) {
    throw new CountersignError('blocked-keys', `${refused.join('+')} is blocked. Ask the user to press it.`);
  }
  const { held = [], pressed = [] } = Object.groupBy(keys, (key) =>
    modifierKeys.has(key.name) ? 'held' : 'pressed',
  );
  if (pressed.length > 1) {
    throw new CountersignError(
      'unknown-key',
      'A combination has one key beside its modifiers. Press the others in calls of their own.',
    );
  }
  return [...held, ...pressed];
}
