import type { Actor, RequestName, requests } from '@countersign/protocol';
import type { z } from 'zod';
import type { Session } from '../../sessions/session.ts';
import type { SessionCore } from '../../sessions/session-core.ts';
import type { Principal } from '../principal.ts';

/** The role, the session and the input have been checked by the time that a handler runs. */
export interface RequestContext {
  session: Session;
  principal: Principal;
  /** The principal, as the audit log and other clients see it. */
  by: Actor;
}

export interface HandlerContext extends RequestContext {
  core: SessionCore;
}

type Definition<Name extends RequestName> = (typeof requests)[Name];
type Output<Name extends RequestName> = z.output<Definition<Name>['output']>;
// biome-ignore lint/suspicious/noConfusingVoidType: a handler that replies with null may return nothing
type Reply<Name extends RequestName> = [Output<Name>] extends [null] ? void | null : Output<Name>;

export type Handlers<Names extends RequestName, Context = HandlerContext> = {
  [Name in Names]: (
    input: z.output<Definition<Name>['input']>,
    context: Context,
  ) => Reply<Name> | Promise<Reply<Name>>;
};

export type HostHandlers = Partial<Handlers<RequestName, RequestContext>>;
