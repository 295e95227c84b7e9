import { lookup } from 'node:dns/promises';
import { z } from 'zod';

export const searchResultSchema = z.object({ title: z.string(), url: z.string(), snippet: z.string() });
export type SearchResult = z.infer<typeof searchResultSchema>;

export type SearchEngine = (query: string, context: { signal: AbortSignal }) => Promise<SearchResult[]>;

/** Gives the IP addresses of a name. */
export type Resolver = (host: string) => Promise<string[]>;

const systemResolver: Resolver = async (host) =>
  (await lookup(host, { all: true })).map(({ address }) => address);

function functionSchema<Fn>(): z.ZodCustom<Fn, Fn> {
  return z.custom<Fn>((value) => typeof value === 'function', 'Expected a function');
}

export const webOptionsSchema = z.object({
  web: z
    .strictObject({
      search: functionSchema<SearchEngine>().optional().describe('Replaces DuckDuckGo'),
      internalHosts: z
        .array(z.hostname().toLowerCase())
        .default([])
        .describe(
          "Exact names that may lead to a private address, such as an intranet's wiki. They still ask",
        ),
      resolve: functionSchema<Resolver>()
        .default(() => systemResolver)
        .describe("Gives the addresses of a name, in place of the system's resolver"),
      ca: z
        .union([z.string(), z.array(z.string())])
        .optional()
        .describe("PEM certificates to trust in place of Node's own"),
      maxBytes: z
        .int()
        .positive()
        .max(50_000_000)
        .default(5_000_000)
        .describe('How much of a response is read, counted after decompression'),
      timeoutMs: z
        .int()
        .positive()
        .max(600_000)
        .default(30_000)
        .describe('The deadline of a whole call, with its redirects'),
    })
    .prefault({}),
});

export type WebOptions = z.output<typeof webOptionsSchema>;
export type WebSettings = z.output<typeof webOptionsSchema>['web'];
