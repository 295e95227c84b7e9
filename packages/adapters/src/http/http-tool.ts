import {
  CountersignError,
  defineTool,
  type Effect,
  parse,
  say,
  type Tool,
  type ToolContext,
  type ToolDefinition,
} from '@countersign/runtime';
import { fingerprintOf } from '@countersign/runtime/external';
import { z } from 'zod';
import { onlyLooks } from '../offered-tools.ts';
import type { Credentials } from './credentials.ts';
import { type Method, placeholdersOf, planRequest } from './request.ts';
import { send } from './send.ts';

type Caller = Pick<ToolContext, 'owner' | 'sessionId' | 'signal'>;

export interface HttpToolDefinition<Input extends z.ZodObject>
  extends Pick<ToolDefinition, 'name' | 'version' | 'description' | 'guide' | 'sideEffect' | 'timeoutMs'> {
  input: Input;
  method: Method;
  /** `{name}` in its path stands for that field of the input. */
  url: string;
  /** A function is called only once the call is allowed. */
  credentials?: Credentials | ((caller: Caller) => Credentials | Promise<Credentials>);
  /** The card's first line. Defaults to the method and the address. */
  summary?(input: z.output<Input>): string;
  /** Allows `http://` to another machine, which sends the credentials unencrypted. */
  plainHttp?: boolean;
  /** The largest response that is read. Defaults to 1 MB. */
  maxBytes?: number;
}

const settingsSchema = z.object({
  method: z.enum(['GET', 'POST', 'PUT', 'PATCH', 'DELETE']),
  url: z.url({ protocol: /^https?$/ }),
  input: z.instanceof(z.ZodObject, { error: 'Expected a zod object' }),
  maxBytes: z.int().positive().default(1_000_000),
});
const strings = z.record(z.string(), z.string()).optional();
const credentialsSchema = z.strictObject({ headers: strings, query: strings });

const loopback = /^(localhost|127\.\d+\.\d+\.\d+|\[::1\])$/;

function faultOf(url: URL, { input, plainHttp }: HttpToolDefinition<z.ZodObject>): string | undefined {
  if (url.username || url.password) return 'Its URL is shown on the card: give the password as credentials.';
  if (/[{}]/.test(url.host + url.search + url.hash))
    return 'A placeholder can stand only in the path of its URL.';
  if (url.protocol === 'http:' && !plainHttp && !loopback.test(url.hostname))
    return 'Its URL is not HTTPS. Set plainHttp to send requests unencrypted.';
  const missing = placeholdersOf(url).find((name) => !(name in input.shape));
  return missing && `Its URL has {${missing}}, and its input has no such field.`;
}

async function credentialsOf(
  given: HttpToolDefinition<z.ZodObject>['credentials'] = {},
  { owner, sessionId, signal }: Caller,
): Promise<Credentials> {
  try {
    return credentialsSchema.parse(
      typeof given === 'function' ? await given({ owner, sessionId, signal }) : given,
    );
  } catch (cause) {
    // The host's own error may hold anything.
    const message = 'The host has no credentials for this call, and nothing was sent. Tell the user.';
    throw new CountersignError('no-credentials', message, { cause });
  }
}

/**
 * An HTTP endpoint as a tool. The model fills in fields, and never the host, the headers or the credentials.
 *
 * ```ts
 * const refund = httpTool({
 *   name: 'refund',
 *   description: 'Refund an order',
 *   method: 'POST',
 *   url: 'https://shop.example/orders/{id}/refunds',
 *   input: z.object({ id: z.string(), cents: z.int() }),
 *   credentials: { headers: { authorization: `Bearer ${token}` } },
 * });
 * ```
 */
export function httpTool<Input extends z.ZodObject>(definition: HttpToolDefinition<Input>): Tool {
  const { name, version, description, guide, sideEffect = 'external', timeoutMs, input } = definition;
  const { method, url, maxBytes } = parse(settingsSchema, definition, 'invalid-tool', `The tool ${name}`);
  const template = new URL(url);
  const fault = faultOf(template, definition as HttpToolDefinition<z.ZodObject>);
  if (fault) throw new CountersignError('invalid-tool', `The tool ${name} is not valid. ${fault}`);
  const use: Effect = { kind: 'custom', name, sideEffect };
  const reach: Effect = { kind: 'reach', host: template.hostname };

  return defineTool({
    ...{ name, version, description, guide, sideEffect, timeoutMs, input },
    fingerprint: fingerprintOf([method, url]),
    plan(fields, context) {
      const request = planRequest(method, template, fields);
      const { host, pathname, href } = request.url;
      return {
        summary:
          definition.summary?.(fields) ??
          say('http.send', '{method} {address}', { method, address: host + pathname }),
        // A yes to a site must not be a yes to acting there with the host's credentials, so the tool is an effect too.
        effects: onlyLooks(sideEffect) && !context.ruledOut(reach) ? [use] : [use, reach],
        preview: {
          kind: 'fields',
          fields: { request: `${method} ${href}`, ...(request.body && { body: request.body }) },
        },
        work: request,
      };
    },
    async execute(execution) {
      const { plan, sessionId, callId, signal } = execution;
      const credentials = await credentialsOf(definition.credentials, execution);
      const idempotencyKey = fingerprintOf([sessionId, callId]);
      return send({ ...plan.work, method, credentials, idempotencyKey, maxBytes, signal });
    },
  });
}
