'use client';
import type { RequestInput, RequestName, RequestOutput, SessionEvent } from '@countersign/protocol';
import { useCallback, useEffect, useRef, useState } from 'react';
import type { Client } from '../client/client.ts';
import { useConnection, useSessionEvent } from './hooks.ts';
import { useOptionalClient } from './provider.tsx';

export interface QueryOptions {
  /** Asks again after each event for which this is true. */
  refreshOn?(event: SessionEvent): boolean;
  enabled?: boolean;
}

export interface Query<Output> {
  /** It stays during a refresh, but never outlives the input that it answers. */
  data: Output | undefined;
  error: Error | undefined;
  loading: boolean;
  refresh(): void;
}

interface Reply<Output> {
  client: Client;
  key: string;
  data?: Output;
  error?: Error;
}

/** The reply to a request that only reads. It asks again after a reconnect, and does nothing outside a provider. */
export function useQuery<Name extends RequestName>(
  name: Name,
  input: RequestInput<Name>,
  { refreshOn, enabled = true }: QueryOptions = {},
): Query<RequestOutput<Name>> {
  const client = useOptionalClient();
  const open = useConnection().status === 'open';
  const key = JSON.stringify([name, input]);
  const [reply, setReply] = useState<Reply<RequestOutput<Name>>>();
  const ask = useRef<() => void>(undefined);

  useEffect(() => {
    if (!client || !enabled || !open) return;
    let current = true;
    let wanted = 0;
    // One request at a time: a burst of events costs one more request, not one each.
    ask.current = async () => {
      if (wanted++ > 0) return;
      while (current && wanted > 0) {
        const served = wanted;
        const outcome = await client.request<Name>(...(JSON.parse(key) as [Name, RequestInput<Name>])).then(
          (data) => ({ data }),
          (error: Error) => ({ error }),
        );
        if (!current) return;
        setReply((last) => ({
          client,
          key,
          data: last?.client === client && last.key === key ? last.data : undefined,
          ...outcome,
        }));
        wanted -= served;
      }
    };
    ask.current();
    return () => {
      current = false;
    };
  }, [client, enabled, open, key]);

  const refresh = useCallback(() => ask.current?.(), []);
  useSessionEvent((event) => refreshOn?.(event) && refresh());
  const fresh = enabled && reply?.client === client && reply?.key === key ? reply : undefined;
  return { data: fresh?.data, error: fresh?.error, loading: enabled && !!client && !fresh, refresh };
}
