import type { z } from 'zod';
import type { Role } from '../session.ts';

/** Something that a client can ask of the server, over the socket or plain HTTP. */
export interface RequestDefinition {
  description: string;
  /** A principal needs any one of these. */
  roles: readonly Role[];
  /** It is about the principal, not one session. */
  sessionless?: boolean;
  input: z.ZodType;
  output: z.ZodType;
}

export type RequestTable = Record<string, RequestDefinition>;

export const anyone: readonly Role[] = ['agent', 'approver', 'viewer'];
export const onlookers: readonly Role[] = ['approver', 'viewer'];
export const approvers: readonly Role[] = ['approver'];
