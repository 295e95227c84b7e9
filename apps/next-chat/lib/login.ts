// Stands in for the app's own login. It knows nothing of Countersign.
import { createHmac, timingSafeEqual } from 'node:crypto';
import { getIronSession, type IronSession, type SessionOptions, webCookies } from 'iron-session';

export const accounts = ['author', 'editor'] as const;
export type Account = (typeof accounts)[number];
export type Login = { account?: Account };

export function loginOptions(): SessionOptions {
  const password = process.env.LOGIN_SECRET;
  if (!password) throw new Error('LOGIN_SECRET is not set. Start the app with server.ts.');
  // The example is served over plain HTTP, on loopback.
  return { cookieName: 'notes-login', password, cookieOptions: { secure: false } };
}

const keyed = (text: string): Buffer =>
  createHmac('sha256', String(loginOptions().password)).update(text).digest();

export const passwordOf = (account: Account): string => keyed(account).toString('base64url', 0, 15);

export const isPassword = (account: Account, password: string): boolean =>
  timingSafeEqual(keyed(password), keyed(passwordOf(account)));

export async function accountOf(request: Request): Promise<Account | undefined> {
  const login: IronSession<Login> = await getIronSession(webCookies(request, new Headers()), loginOptions());
  return login.account;
}
