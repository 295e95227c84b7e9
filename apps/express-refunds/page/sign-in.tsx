import { type ReactNode, useActionState } from 'react';
import { api } from './api.ts';

async function signIn(_: string | undefined, form: FormData): Promise<string | undefined> {
  try {
    await api('POST', 'login', Object.fromEntries(form));
    location.reload();
  } catch (error) {
    return (error as Error).message;
  }
}

export function SignIn(): ReactNode {
  const [error, action] = useActionState(signIn, undefined);
  return (
    <form className="sign-in" action={action}>
      <h1>Refunds</h1>
      <p>A clerk asks for a refund, and a supervisor allows it. The terminal shows their passwords.</p>
      <label>
        Account
        <select name="account">
          <option>clerk</option>
          <option>supervisor</option>
        </select>
      </label>
      <label>
        Password
        <input name="password" type="password" required />
      </label>
      {error && <p role="alert">{error}</p>}
      <button type="submit">Sign in</button>
    </form>
  );
}
