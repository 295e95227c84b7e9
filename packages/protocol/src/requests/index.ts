import type { z } from 'zod';
import { artifactRequests } from './artifacts.ts';
import { callRequests } from './calls.ts';
import { diffRequests } from './diffs.ts';
import { permissionRequests } from './permissions.ts';
import { rewindRequests } from './rewind.ts';
import { sessionRequests } from './sessions.ts';
import { turnRequests } from './turns.ts';

export * from './artifacts.ts';
export * from './calls.ts';
export * from './diffs.ts';
export * from './permissions.ts';
export type { RequestDefinition, RequestTable } from './request.ts';
export * from './rewind.ts';
export * from './sessions.ts';
export * from './turns.ts';

export const requests = {
  ...callRequests,
  ...permissionRequests,
  ...sessionRequests,
  ...diffRequests,
  ...rewindRequests,
  ...artifactRequests,
  ...turnRequests,
};

export type RequestName = keyof typeof requests;
export type RequestInput<Name extends RequestName> = z.input<(typeof requests)[Name]['input']>;
export type RequestOutput<Name extends RequestName> = z.output<(typeof requests)[Name]['output']>;
