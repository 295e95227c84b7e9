// Stands in for the shop's own login. It knows nothing of Countersign.
import { hash, randomBytes } from 'node:crypto';
import { parseCookie } from 'cookie';
import { Router } from 'express';

export type Account = 'clerk' | 'supervisor';

const secret = (): string => randomBytes(15).toString('base64url');
/** Comparing digests takes the same time however much of a guess is right. */
const digest = (text: unknown): string => hash('sha256', String(text));

export const passwords: Record<Account, string> = { clerk: secret(), supervisor: secret() };
export const apiKey: string = secret();

const cookieName = 'refunds-login';
const logins = new Map<string, Account>();
const loginOf = (cookies?: string | null): string => digest(parseCookie(cookies ?? '')[cookieName]);

export const accountOf = (cookies?: string | null): Account | undefined => logins.get(loginOf(cookies));
export const isApiKey = (key?: string): boolean => digest(key) === digest(apiKey);

export const login: Router = Router()
  .get('/', (request, response) => response.json({ account: accountOf(request.headers.cookie) }))
  .post('/', (request, response) => {
    const { account, password } = request.body ?? {};
    if (!Object.hasOwn(passwords, account) || digest(password) !== digest(passwords[account as Account])) {
      return response.status(401).json({ error: 'That password is wrong.' });
    }
    const id = secret();
    logins.set(digest(id), account);
    return response.cookie(cookieName, id, { httpOnly: true, sameSite: 'strict' }).json({ account });
  })
  .delete('/', (request, response) => {
    logins.delete(loginOf(request.headers.cookie));
    return response.clearCookie(cookieName).json({});
  });
