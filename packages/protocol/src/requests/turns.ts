import type { RequestTable } from './request.ts';

export const turnRequests = {} as const satisfies RequestTable;
