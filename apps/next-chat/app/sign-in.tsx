'use client';
import { type ReactNode, useActionState } from 'react';
import { signIn } from './actions.ts';

export function SignIn({ accounts }: { accounts: readonly string[] }): ReactNode {
  const [error, action] = useActionState(signIn, undefined);
  return (
    <form className="sign-in" action={action}>
      <h1>Notes</h1>
      <p>Each account has its own notes and its own questions. The terminal shows their passwords.</p>
      <select name="account" aria-label="Account">
        {accounts.map((account) => (
          <option key={account}>{account}</option>
        ))}
      </select>
      <input name="password" type="password" aria-label="Password" placeholder="Password" required />
      {error && <p role="alert">{error}</p>}
      <button type="submit">Sign in</button>
    </form>
  );
}
