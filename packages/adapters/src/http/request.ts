import { CountersignError } from '@countersign/runtime';

export type Method = 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';

/** A request as the card shows it: everything but the credentials. */
export interface PlannedRequest {
  url: URL;
  body?: Record<string, unknown>;
}

/** As the URL parser spells `{name}` in a path. */
const placeholder = /%7B(\w+)%7D/g;

export const placeholdersOf = (template: URL): string[] =>
  [...template.pathname.matchAll(placeholder)].map(([, name = '']) => name);

const invalid = (message: string): CountersignError => new CountersignError('invalid-input', message);

function textOf(name: string, value: unknown): string {
  if (typeof value === 'object' || value === undefined)
    throw invalid(`${name} goes into the URL, so it must be text, a number or a boolean.`);
  return String(value).toWellFormed();
}

/** Some servers decode a slash before they choose the route, so even an encoded one could reach another. */
function segmentOf(name: string, value: unknown): string {
  const text = textOf(name, value);
  if (/^\.{0,2}$|[/\\]|^\.\.;/.test(text))
    throw invalid(`${name} is one part of a path: it cannot be empty, . or .., or hold a slash.`);
  return encodeURIComponent(text);
}

/** Fields fill the path's placeholders. The others become the query, or the body if the method has one. */
export function planRequest(method: Method, template: URL, input: Record<string, unknown>): PlannedRequest {
  const url = new URL(template);
  url.pathname = template.pathname.replace(placeholder, (_, name: string) => segmentOf(name, input[name]));
  const inPath = placeholdersOf(template);
  const rest = Object.entries(input).filter(([name, value]) => !inPath.includes(name) && value !== undefined);
  if (method !== 'GET' && method !== 'DELETE') return { url, body: Object.fromEntries(rest) };
  for (const [name, value] of rest) {
    if (template.searchParams.has(name)) throw invalid(`${name} is set by the host. Leave it out.`);
    for (const item of [value ?? []].flat()) url.searchParams.append(name, textOf(name, item));
  }
  return { url };
}
