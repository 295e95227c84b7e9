import '@countersign/react/styles.css';
import './style.css';
import { CountersignProvider } from '@countersign/react';
import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { api } from './api.ts';
import { Orders } from './orders.tsx';
import { Refunds } from './refunds.tsx';
import { SignIn } from './sign-in.tsx';

const { account } = await api<{ account?: string }>('GET', 'login');

async function signOut(): Promise<void> {
  await api('DELETE', 'login');
  location.reload();
}

createRoot(document.getElementById('root') as HTMLElement).render(
  <StrictMode>
    {account ? (
      // No token: the socket carries the shop's own cookie.
      <CountersignProvider url="/countersign" sessionId="refunds">
        <header>
          <h1>Refunds</h1>
          <span>Signed in as {account}</span>
          <button type="button" onClick={signOut}>
            Sign out
          </button>
        </header>
        <main>
          <Orders />
          <Refunds />
        </main>
      </CountersignProvider>
    ) : (
      <SignIn />
    )}
  </StrictMode>,
);
