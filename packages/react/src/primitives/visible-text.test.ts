import { expect, test } from 'vitest';
import { visibleString } from './visible-text.tsx';

test.each([
  ['a\u202Eb\u2066\u2069', 'a⟨U+202E⟩b⟨U+2066 U+2069⟩'],
  ['a\u200Bb\u00ADc\uFEFF', 'a⟨U+200B⟩b⟨U+00AD⟩c⟨U+FEFF⟩'],
  ['rm\u00A0-rf\r\n\u001B[2K', 'rm⟨U+00A0⟩-rf⟨U+000D U+000A U+001B⟩[2K'],
  ['tag\u{E0041} filler\u3164 half\uD800', 'tag⟨U+E0041⟩ filler⟨U+3164⟩ half⟨U+D800⟩'],
  ['plain é 日本 مرحبا 🙂', 'plain é 日本 مرحبا 🙂'],
])('case %#', (text, shown) => {
  expect(visibleString(text)).toBe(shown);
});
