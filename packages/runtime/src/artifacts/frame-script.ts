/// <reference lib="dom" />
// Runs in the browser, inside the artifact's frame and before its code. The frame's sandbox and the page's
// headers confine the artifact; this script makes it work there and reports what goes wrong.
import type { ArtifactSignal } from '@countersign/protocol';

/** CommonJS text by name. The artifact's own code is `artifact`. */
type Modules = Record<string, string>;

export interface Payload {
  /** The outer page will send `Modules` once this one has loaded. */
  hasModules: boolean;
  stylesheets: Record<string, string>;
  offered: string[];
  diagram?: string;
  compileError?: string;
}

function signal(message: ArtifactSignal): void {
  parent.parent.postMessage(message, '*');
}

function report(error: unknown, documentLine?: number): void {
  const stack = error instanceof Error ? error.stack : undefined;
  const line = Number(/\bartifact:(\d+)/.exec(stack ?? '')?.[1]) || documentLine;
  signal({ type: 'countersign-artifact', event: 'error', message: String(error), line });
}

function watchForErrors(): void {
  addEventListener('error', ({ error, message, filename, lineno }) =>
    report(error ?? message, filename === 'about:srcdoc' ? lineno : undefined),
  );
  addEventListener('unhandledrejection', ({ reason }) => report(reason));
  addEventListener('securitypolicyviolation', ({ blockedURI }) =>
    report(`${blockedURI} was blocked: an artifact has no network. Put what it needs into the artifact.`),
  );
}

/** The panel sends a port now and then, and takes silence for an endless loop or a crash. */
function answerPanel(): void {
  addEventListener('message', (event) => {
    if (event.source !== parent.parent || event.data !== 'countersign-artifact') return;
    event.stopImmediatePropagation();
    event.ports[0]?.postMessage(null);
  });
}

/** A blocked navigation would leave the browser's error page in place of the artifact. */
function stayOnPage(): void {
  addEventListener('submit', (event) => event.preventDefault());
  addEventListener('click', (event) => {
    const href = (event.target as Element).closest?.('a[href]')?.getAttribute('href');
    if (typeof href === 'string' && !/^(#|javascript:)/.test(href)) event.preventDefault();
  });
}

/** CSP does not cover WebRTC, and a nested frame would bring it back. This is for browsers without allowlists. */
function removeWebRtc(): void {
  for (const name of ['RTCPeerConnection', 'webkitRTCPeerConnection']) Reflect.deleteProperty(window, name);
  const frames = document.getElementsByTagName('iframe');
  new MutationObserver(() => {
    while (window.length > 0 && frames[0]) frames[0].remove();
  }).observe(document, { childList: true, subtree: true });
}

/** An opaque origin has no storage and throws at the first touch, which many generated pages make. */
function provideStorage(name: string): void {
  const items = new Map<string, string>();
  const storage: Storage = {
    getItem: (key) => items.get(String(key)) ?? null,
    setItem: (key, value) => void items.set(String(key), String(value)),
    removeItem: (key) => void items.delete(String(key)),
    clear: () => items.clear(),
    key: (index) => [...items.keys()][index] ?? null,
    get length() {
      return items.size;
    },
  };
  Object.defineProperty(window, name, { value: storage });
}

type Require = <Exports>(name: string) => Exports;

function receiveModules(): Promise<Modules> {
  return new Promise((resolve) =>
    addEventListener('message', ({ source, data }) => source === parent && resolve(data)),
  );
}

function createLoader(modules: Modules, { stylesheets, offered }: Payload): Require {
  const loaded = new Map<string, { exports: unknown }>();
  const process = { env: { NODE_ENV: 'development' } };
  return function require<Exports>(name: string): Exports {
    const module = loaded.get(name) ?? { exports: {} };
    if (loaded.has(name)) return module.exports as Exports;
    if (Object.hasOwn(stylesheets, name)) {
      document.head.appendChild(document.createElement('style')).append(stylesheets[name] as string);
      loaded.set(name, module);
    } else if (Object.hasOwn(modules, name)) {
      loaded.set(name, module);
      const text = `(function (module, exports, require, process) {${modules[name]}\n})\n//# sourceURL=${name}`;
      // biome-ignore lint/security/noGlobalEval: running the artifact is the purpose of this frame
      window.eval(text).call(module.exports, module, module.exports, require, process);
    } else throw new Error(`"${name}" cannot be imported. These can: ${offered.join(', ')}.`);
    return module.exports as Exports;
  };
}

function mountComponent(require: Require, root: HTMLElement): void {
  const React = require<typeof import('react')>('react');
  // Generated code often uses `React.` without importing it.
  Object.assign(window, { React });
  const { default: main } = require<{ default?: import('react').FunctionComponent }>('artifact');
  const mountedItself = Object.keys(root).some((key) => key.startsWith('__reactContainer'));
  if (!main || mountedItself) return;
  const mounted = require<typeof import('react-dom/client')>('react-dom/client').createRoot(root);
  require<typeof import('react-dom')>('react-dom').flushSync(() =>
    mounted.render(React.isValidElement(main) ? main : React.createElement(main)),
  );
}

async function drawDiagram(require: Require, root: HTMLElement, diagram: string): Promise<void> {
  require('mermaid');
  const { mermaid } = window as unknown as { mermaid: typeof import('mermaid').default };
  mermaid.initialize({ startOnLoad: false, theme: 'neutral', suppressErrorRendering: true });
  root.innerHTML = (await mermaid.render('diagram', diagram)).svg;
}

async function show(payload: Payload): Promise<void> {
  const root = document.getElementById('root') as HTMLElement;
  if (payload.compileError) report(payload.compileError);
  else if (payload.hasModules) {
    const require = createLoader(await receiveModules(), payload);
    if (payload.diagram === undefined) mountComponent(require, root);
    else await drawDiagram(require, root, payload.diagram);
    // Generated code often starts on these events, which passed while its module was on the way.
    document.dispatchEvent(new Event('DOMContentLoaded', { bubbles: true }));
    dispatchEvent(new Event('load'));
  }
  requestAnimationFrame(() => signal({ type: 'countersign-artifact', event: 'painted' }));
}

export function start(payload: Payload): void {
  watchForErrors();
  answerPanel();
  stayOnPage();
  removeWebRtc();
  for (const name of ['localStorage', 'sessionStorage']) provideStorage(name);

  addEventListener('DOMContentLoaded', () => show(payload), { once: true });
}
