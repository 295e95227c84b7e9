import type { RequestTable } from './request.ts';

export const diffRequests = {} as const satisfies RequestTable;
