import { idSchema, type Role, roleSchema } from '@countersign/protocol';
import { z } from 'zod';
import { CountersignError } from '../countersign-error.ts';
import { parse } from '../parse.ts';
import type { RuntimeCore } from '../runtime-core.ts';
import type { SessionCore } from '../sessions/session-core.ts';
import type { SessionRecord } from '../store/sessions.ts';
import { within } from '../within.ts';
import type { ServerCore } from './options.ts';

/** Who is on the other end of a request. */
export interface Principal {
  id: string;
  /** Shown to others, as in "Allowed by". */
  name?: string;
  /** An agent may call, an approver may answer and change rules, a viewer may look. An agent can never answer. */
  roles: readonly Role[];
  /** The sessions that it may use. Defaults to those of its `owner`. */
  sessions?: '*' | readonly string[] | ((sessionId: string) => boolean | Promise<boolean>);
  /** The user that it acts for, if that is not itself, as for an agent. New sessions belong to this user. */
  owner?: string;
  /** The workspace of the sessions that it opens. Defaults to the runtime's. */
  workspace?: string;
}

/** Nothing, or a throw, means that the request is not authenticated. */
export type Authenticate = (
  request: Request,
) => Principal | null | undefined | Promise<Principal | null | undefined>;

const principalSchema = z.object({
  id: idSchema,
  name: z.string().optional(),
  roles: z
    .array(roleSchema)
    .refine(
      (roles) => !(roles.includes('agent') && roles.includes('approver')),
      'An agent cannot also be an approver',
    ),
  sessions: z.union([z.literal('*'), z.array(z.string()), z.function()]).optional(),
  owner: idSchema.optional(),
  workspace: z.string().optional(),
});

const authenticationMs = 10_000;

export const ownerOf = (principal: Principal): string => principal.owner ?? principal.id;

export async function identify(
  runtime: RuntimeCore,
  authenticate: Authenticate,
  request: Request,
): Promise<Principal> {
  let principal: Principal | null | undefined;
  await runtime.inBackground('The authenticate hook', async () => {
    const found = await within(authenticationMs, authenticate(request));
    if (found) parse(principalSchema, found, 'invalid-options', 'The principal');
    principal = found;
  });
  if (principal) return principal;
  throw new CountersignError('unauthenticated', 'The token or the login is missing or wrong.');
}

export function requireRole(principal: Principal, roles: readonly Role[], what: string): void {
  if (roles.some((role) => principal.roles.includes(role))) return;
  const has = principal.roles.join(' and ') || 'no role';
  throw new CountersignError(
    'forbidden',
    `${what} needs the role ${roles.join(' or ')}, and this credential has ${has}.`,
  );
}

export async function mayUse(
  principal: Principal,
  session: Pick<SessionRecord, 'id' | 'owner'>,
): Promise<boolean> {
  const { sessions } = principal;
  if (sessions === undefined) return session.owner === ownerOf(principal);
  if (typeof sessions === 'function') return (await sessions(session.id)) === true;
  return sessions === '*' || sessions.includes(session.id);
}

/** The session, which is opened for the principal if it is new and the principal may do more than look. */
export async function sessionFor(
  { runtime, rates }: ServerCore,
  principal: Principal,
  sessionId: unknown,
): Promise<SessionCore> {
  const id = parse(idSchema, sessionId, 'invalid-request', 'The session id');
  const known = await runtime.sessions.find(id);
  const owner = ownerOf(principal);
  const mayOpen = principal.roles.some((role) => role !== 'viewer');
  if (!(known || mayOpen) || !(await mayUse(principal, known ?? { id, owner }))) {
    throw new CountersignError('forbidden', `This credential has no session ${id}.`);
  }
  if (known && !known.foreign) return known;
  if (!known) rates.sessions.take(principal.id);
  return runtime.sessions.findOrCreate({ id, owner: known?.owner ?? owner, workspace: principal.workspace });
}

/** Guards what reaches the owner's other sessions: a saved rule, a tool's switch, the panic stop. */
export function requireOwner(principal: Principal, core: SessionCore, what: string): void {
  if (principal.sessions === '*' || ownerOf(principal) === core.owner) return;
  throw new CountersignError(
    'forbidden',
    `${what} reaches beyond this session, so only the session's owner may do it.`,
  );
}
