import '@countersign/react/styles.css';
import './styles/layout.css';
import './styles/chat.css';
import './styles/markdown.css';
import { CountersignProvider } from '@countersign/react';
import { type ReactNode, StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { useAddress } from './address.ts';
import { App } from './app.tsx';

const nonce = document.querySelector<HTMLElement>('meta[name=style-nonce]')?.nonce;

function Root(): ReactNode {
  const { token, sessionId } = useAddress();
  return (
    <CountersignProvider url="/countersign" token={token} sessionId={sessionId} nonce={nonce}>
      <App key={sessionId} />
    </CountersignProvider>
  );
}

createRoot(document.getElementById('root') as HTMLElement).render(
  <StrictMode>
    <Root />
  </StrictMode>,
);
