import type { TextChange } from '@countersign/diff/texts';

const user = `import { db } from './db.ts';

export interface User {
  id: number;
  name: string;
  email: string;
}

/**
 * Users are looked up on every request, so they are kept for a minute.
 */
const cache = new Map<string, User>();
const maxAge = 60_000;

export async function findUser(id: string): Promise<User | undefined> {
  const known = cache.get(id);
  if (known) return known;
  const row = await db.get('select * from users where id = ?', id);
  return row;
}

${Array.from({ length: 12 }, (_, n) => `export function step${n}(user: User): User {\n  return { ...user };\n}\n`).join('\n')}
export function greet(user: User): string {
  // Shown in the top bar.
  return 'Hello, ' + user.name;
}
`;

/** Three hunks. */
export const userEdit = {
  path: 'src/models/user.ts',
  before: user,
  after: user
    .replace('  id: number;', '  id: string;')
    .replace(
      '  return row;',
      '  if (row) cache.set(id, row);\n  setTimeout(() => cache.delete(id), maxAge);\n  return row;',
    )
    .replace("'Hello, ' + user.name", "'Welcome back, ' + user.name.trim()"),
} satisfies TextChange;

export const newFile = {
  path: 'scripts/report.py',
  before: null,
  after: `"""Prints the refunds of the week."""
from dataclasses import dataclass
${Array.from(
  { length: 12 },
  (_, n) => `

def total_for_day_${n}(refunds: list[dict]) -> float:
    # Pending refunds may still be withdrawn.
    return sum(r["amount"] for r in refunds if r["day"] == ${n} and not r["pending"])`,
).join('\n')}
`,
} satisfies TextChange;

export const deletedFile = {
  path: 'config/legacy.json',
  before: '{\n  "retries": 3,\n  "verbose": true\n}\n',
  after: null,
} satisfies TextChange;

export const renamedFile = {
  oldPath: 'styles/main.css',
  path: 'styles/theme.css',
  before: '.button {\n  color: #333;\n  padding: 4px 8px;\n}\n',
  after: '.button {\n  color: var(--text);\n  padding: 4px 8px;\n}\n',
} satisfies TextChange;

/** A file of this many lines, with every hundredth changed. */
export function longEdit(lines: number): TextChange {
  const text = (changed: boolean): string =>
    Array.from({ length: lines }, (_, n) => {
      const price = changed && n % 100 === 50 ? `discount(${n})` : n;
      return `export const item${n + 1} = { sku: 'A-${n + 1}', price: ${price} };\n`;
    }).join('');
  return { path: 'src/catalogue.ts', before: text(false), after: text(true) };
}

const minified = Array.from({ length: 3000 }, (_, n) => `function f${n}(a){return a*${n}}`).join(';');

export const minifiedEdit = {
  path: 'public/app.min.js',
  before: `${minified}\n`,
  after: `${minified.replace('return a*1500', 'return steal(a)*1500')}\n`,
} satisfies TextChange;
