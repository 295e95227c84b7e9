'use server';
import { getIronSession } from 'iron-session';
import { cookies } from 'next/headers';
import { accounts, isPassword, type Login, loginOptions } from '../lib/login.ts';

/** Gives what went wrong, if anything did. */
export async function signIn(_: string | undefined, form: FormData): Promise<string | undefined> {
  const account = accounts.find((account) => account === form.get('account'));
  if (!account || !isPassword(account, String(form.get('password')))) return 'That password is wrong.';
  const login = await getIronSession<Login>(await cookies(), loginOptions());
  login.account = account;
  await login.save();
}

export async function signOut(): Promise<void> {
  const login = await getIronSession<Login>(await cookies(), loginOptions());
  login.destroy();
}
