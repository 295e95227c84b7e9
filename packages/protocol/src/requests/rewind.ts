import type { RequestTable } from './request.ts';

export const rewindRequests = {} as const satisfies RequestTable;
