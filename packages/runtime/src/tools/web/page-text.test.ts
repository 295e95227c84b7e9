import iconv from 'iconv-lite';
import { expect, test } from 'vitest';
import { pageText } from './page-text.ts';

const read = (body: string | Uint8Array, contentType = 'text/html', complete = true) =>
  pageText({ url: 'https://docs.test/guide/start', contentType, bytes: Buffer.from(body), complete });

test('keeps the content of a page and drops its code and navigation', () => {
  const { title, text } =
    read(`<html><head><title>A &amp; B</title><style>p { color: red }</style></head><body>
    <nav><a href="/">Home</a></nav><h1>Start</h1><!-- remark -->
    <script>if (a < b) write('</p>')</script><svg><title>icon</title></svg>
    <ul><li><a href="next?a=1&amp;b=2">Next</a><li><a href="//other.test/x">Other</a></ul>
    <table><tr><th>Key<th>Use<tr><td>a|b<td>&copy;</table>
    <pre><code class="language-js">if (a &lt; b)\n  go()</code></pre>
    <aside><p>Mind the gap</p></aside><img alt="Chart" src="data:image/png;base64,AAAA">`);
  expect(title).toBe('A & B');
  expect(text).toContain('# Start');
  expect(text).toContain('- [Next](https://docs.test/guide/next?a=1&b=2)\n- [Other](https://other.test/x)');
  expect(text).toContain('| Key | Use |\n| --- | --- |\n| a\\|b | © |');
  expect(text).toContain('```js\nif (a < b)\n  go()\n```');
  expect(text).toContain('Mind the gap');
  expect(text).not.toMatch(/Home|remark|write|color|icon|base64/);
});

test.each([
  '<!doctype html><title>T</title><p>Words',
  '<html><head><title>T</title><body><p>Words',
  '<head><meta charset=utf-8><p>Words',
  'Words',
  '<form><div>Words</div></form>',
  `${'<div>'.repeat(3000)}Words`,
  `${'<font>x '.repeat(5000)}<p>Words`,
])('reads a page whose tags are left out or left open (%#)', (html) => {
  expect(read(html).text).toContain('Words');
});

test('links follow the base of the page', () => {
  expect(read('<head><base href="/v2/"></head><a href="a">A</a>').text).toBe('[A](https://docs.test/v2/a)');
});

test.each([
  ['the header', iconv.encode('<p>日本語', 'shift_jis'), 'text/html; charset="Shift_JIS"', '日本語'],
  ['a meta tag', iconv.encode('<meta charset="koi8-r"><p>Привет', 'koi8-r'), 'text/html', 'Привет'],
  ['the header over a meta tag', '<meta charset="koi8-r"><p>é', 'text/html;charset=utf-8', 'é'],
  ['a BOM over the header', iconv.encode('\uFEFFé', 'utf-16le'), 'text/plain;charset=utf-8', 'é'],
  ['Latin-1 as browsers read it', Uint8Array.of(0x80, 0xe9), 'text/plain;charset=iso-8859-1', '€é'],
  ['an unknown label', 'é', 'text/plain;charset=nonsense', 'é'],
  ['no label, in UTF-8', '<p>é', 'text/html', 'é'],
  ['no label, in a legacy encoding', iconv.encode('<p>café', 'latin1'), 'text/html', 'café'],
])('the charset: %s', (_name, bytes, type, expected) => {
  expect(read(bytes, type).text).toBe(expected);
});

test('a character that the cap cut in two is dropped', () => {
  expect(read(Buffer.from('éé').subarray(0, 3), 'text/plain', false).text).toBe('é');
});

test('other text stays as it is, and binary content is refused', () => {
  expect(read('{"a": "<b>"}', 'application/json').text).toBe('{"a": "<b>"}');
  expect(read('<b>', '???').text).toBe('<b>');
  expect(() => read(Uint8Array.of(0x89, 0x50, 0, 0), 'image/png')).toThrow('is image/png, not text');
});
