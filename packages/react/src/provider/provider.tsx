'use client';
import { createContext, type ReactNode, useContext, useEffect, useMemo } from 'react';
import type { Client } from '../client/client.ts';
import { type ClientOptions, createClient } from '../client/create-client.ts';
import { useLatest } from '../primitives/use-latest.ts';
import { StringsProvider, type StringsProviderProps } from '../strings/strings.tsx';

const ClientContext = /* @__PURE__ */ createContext<Client | undefined>(undefined);

const NonceContext = /* @__PURE__ */ createContext<string | undefined>(undefined);

export type CountersignProviderProps = StringsProviderProps & {
  /** The page's CSP nonce for styles. Only the side-by-side diff needs one. */
  nonce?: string;
} & (
    | (ClientOptions & { client?: undefined })
    | ({ client: Client } & Partial<Record<keyof ClientOptions, never>>)
  );

/**
 * Connects the components inside it to one session. It renders no element.
 *
 * @example
 * <CountersignProvider url="/countersign" token={token} sessionId="main">
 *   <ApprovalCard />
 * </CountersignProvider>
 */
export function CountersignProvider(props: CountersignProviderProps): ReactNode {
  const { client: given, url, sessionId, token, nonce, ...language } = props;
  const latestToken = useLatest(token);
  // An inline function is new on every render, and that is no reason to reconnect.
  const fixedToken = typeof token === 'function' ? null : token;
  const client = useMemo(() => {
    if (given) return given;
    if (url === undefined || !sessionId) {
      throw new Error('CountersignProvider needs `url` and `sessionId`, or a `client`.');
    }
    const ask = () => (typeof latestToken.current === 'function' ? latestToken.current() : undefined);
    return createClient({ url, sessionId, token: fixedToken === null ? ask : fixedToken });
  }, [given, url, sessionId, fixedToken, latestToken]);
  useEffect(() => client.connect(), [client]);
  return (
    <ClientContext.Provider value={client}>
      <NonceContext.Provider value={nonce}>
        <StringsProvider {...language} />
      </NonceContext.Provider>
    </ClientContext.Provider>
  );
}

/** For a component that also works from props alone. */
export function useOptionalClient(): Client | undefined {
  return useContext(ClientContext);
}

export function useClient(): Client {
  const client = useOptionalClient();
  if (!client) throw new Error('This component or hook must be inside a CountersignProvider.');
  return client;
}

export function useNonce(): string | undefined {
  return useContext(NonceContext);
}
