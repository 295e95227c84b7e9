import type { RequestTable } from './request.ts';

export const artifactRequests = {} as const satisfies RequestTable;
