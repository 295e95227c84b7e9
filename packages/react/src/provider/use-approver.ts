'use client';
import type { Client } from '../client/client.ts';
import { useConnection } from './hooks.ts';
import { useOptionalClient } from './provider.tsx';

export interface Approver {
  /** Absent for a viewer and outside a provider, where a control that changes something is not offered. */
  request: Client['request'] | undefined;
  /** The provider has no connection just now, so such controls are disabled. */
  offline: boolean;
}

export function useApprover(): Approver {
  const client = useOptionalClient();
  const { status, principal } = useConnection();
  return {
    request: principal?.roles.includes('approver') ? client?.request : undefined,
    offline: !!client && status !== 'open',
  };
}
