import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import type { ArtifactKind } from '@countersign/protocol';
import { transform } from 'sucrase';
import { messageOf } from '../countersign-error.ts';
import { siblingScript } from '../subprocess/sibling-script.ts';
import type { Source } from './compile.ts';
import { compileScript, toCommonJs } from './compile-script.ts';
import { sandboxFlags } from './frame-headers.ts';
import type { Payload } from './frame-script.ts';
import { offeredImports, reactModules } from './react-files.ts';

const texts = new Map<string, string>();

function textOf(path: string, prepare = (text: string): string => text): string {
  const text = texts.get(path) ?? prepare(readFileSync(path, 'utf8').replace(/^\uFEFF/, ''));
  texts.set(path, text);
  return text;
}

/**
 * On one line and without `<`, so that it can neither end its script nor move the lines that follow. In ASCII, so
 * that a browser holds the page in one byte a character.
 */
function literal(value: unknown): string {
  const escaped = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return JSON.stringify(value).replace(/[^ -;=-~]/g, escaped);
}

/** Indentation is over a quarter of React's development builds, which have no string that spans lines. */
const reactLiteral = (text: string): string => literal(text.replace(/^ +/gm, ''));
const moduleLiteral = (text: string): string => literal(transform(text, { transforms: ['imports'] }).code);

const plain = '<style>body{margin:0;font-family:system-ui,sans-serif}</style>';
const centred =
  '<style>#root{box-sizing:border-box;min-height:100vh;padding:16px;display:grid;place-items:center}' +
  '#root>svg{max-width:100%;height:auto}</style>';

interface Contents extends Partial<Payload> {
  markup: string;
  /** The CommonJS text of each module, as a literal. */
  modules?: Record<string, string>;
}

function component({ content, offer }: Source): Contents {
  const modules = Object.fromEntries([
    ...reactModules().map(([name, path]) => [name, textOf(path, reactLiteral)]),
    ...Object.entries(offer.modules).map(([name, path]) => [name, textOf(path, moduleLiteral)]),
    ['artifact', literal(compileScript(content, offeredImports(offer)))],
  ]);
  const stylesheets = Object.entries(offer.stylesheets).map(([name, path]) => [name, textOf(path)]);
  return { markup: `${plain}<div id="root"></div>`, modules, stylesheets: Object.fromEntries(stylesheets) };
}

const contentsOf: Record<ArtifactKind, (source: Source) => Contents> = {
  html: ({ content, offer }) => ({
    markup: content.replace(/<link\b[^<>]*\bhref=["']?([^"'\s<>]+)[^<>]*>/gi, (link, name: string) =>
      Object.hasOwn(offer.stylesheets, name)
        ? `<style>${textOf(offer.stylesheets[name] as string).replace(/\r?\n/g, ' ')}</style>`
        : link,
    ),
  }),
  svg: ({ content }) => ({ markup: `${plain}${centred}<div id="root">${content}</div>` }),
  jsx: component,
  tsx: component,
  mermaid: ({ content }) => ({
    markup: `${plain}${centred}<div id="root"></div>`,
    modules: { mermaid: textOf(fileURLToPath(import.meta.resolve('mermaid/dist/mermaid.min.js')), literal) },
    diagram: content,
  }),
};

/** A version is a file that anyone may have edited since it was checked. */
function contentsOrError(source: Source): Contents {
  try {
    return contentsOf[source.kind](source);
  } catch (error) {
    return { markup: '', compileError: messageOf(error) };
  }
}

/**
 * Hands the inner frame its modules. Inside `srcdoc`, their megabytes would be parsed as HTML twice, and copied
 * through the browser's own process. An artifact that reloads itself needs them again.
 */
function sendingScript(modules: Record<string, string>): string {
  const entries = Object.entries(modules).map(([name, text]) => `${literal(name)}:${text}`);
  const send = `()=>frames[0].postMessage({${entries}},'*')`;
  return `<script>onload=()=>(document.querySelector('iframe').onload=${send})()</script>`;
}

/**
 * One page that needs nothing else. The artifact stands in an inner frame, because a document's own CSP does not
 * stop it from navigating away, and the `frame-src` of its parent does. It has no URL of its own to be opened at.
 */
export function framePage(source: Source): Uint8Array {
  const { markup, modules, ...given } = contentsOrError(source);
  const payload: Payload = {
    hasModules: !!modules,
    stylesheets: {},
    offered: offeredImports(source.offer),
    ...given,
  };
  const script = textOf(siblingScript(import.meta.filename, 'frame-script'), toCommonJs);
  const start = `Function('exports',${literal(`${script}\nreturn exports`)})({}).start(${literal(payload)})`;
  // Without the base, a link to `#top` would lead to the outer page.
  const inner = `<base href="about:srcdoc"><script>document.currentScript.remove();${start}</script>${markup}`;
  return Buffer.from(
    '<!doctype html><html lang="en"><title>Artifact</title><meta name="viewport" content="width=device-width">' +
      '<style>iframe{position:fixed;inset:0;width:100%;height:100%;border:0;background:#fff}</style>' +
      `<iframe title="Artifact" sandbox="${sandboxFlags}" ` +
      `srcdoc="${inner.replaceAll('&', '&amp;').replaceAll('"', '&quot;')}"></iframe>` +
      (modules ? sendingScript(modules) : ''),
  );
}
