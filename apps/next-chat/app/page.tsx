import { CountersignProvider } from '@countersign/react';
import { getIronSession } from 'iron-session';
import { cookies } from 'next/headers';
import type { ReactNode } from 'react';
import { accounts, type Login, loginOptions } from '../lib/login.ts';
import { signOut } from './actions.ts';
import { Chat } from './chat.tsx';
import { SignIn } from './sign-in.tsx';

export default async function Page(): Promise<ReactNode> {
  const { account } = await getIronSession<Login>(await cookies(), loginOptions());
  if (!account) return <SignIn accounts={accounts} />;
  return (
    // No token: the socket carries the app's own cookie.
    <CountersignProvider url="/countersign" sessionId={account}>
      <header>
        <h1>Notes</h1>
        <span>Signed in as {account}</span>
        <form action={signOut}>
          <button type="submit">Sign out</button>
        </form>
      </header>
      <Chat />
    </CountersignProvider>
  );
}
