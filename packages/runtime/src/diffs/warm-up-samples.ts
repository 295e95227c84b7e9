const script = `import { read, type Options } from './store.js';
/** Finds a user. @param {string} id */
export default async function find(id, { limit = 10, ...rest } = {}) {
  const names = [...new Set(await read(\`users/\${id}\`))].map((user) => user?.name ?? null);
  for (let index = 0; index < names.length; index++) if (!/^[a-z]+$/i.test(names[index])) continue; // odd
  try { while (limit-- > 0) switch (typeof id) { case "string": break; default: throw new Error('no'); } } catch (error) {}
  return { id, count: limit > 1 ? names.length : 0, done() { return true; } };
}
export class Store extends Base {
  static #count = 0;
  constructor(path) { super(path); this.path = path; }
}
`;

const types = `export interface User<T extends object = {}> { readonly id: string; tags?: Array<T>; load(force: boolean): Promise<void> }
type Mode = 'a' | keyof User | [number, string];
const parse = (text: string, mode?: Mode): User[] => JSON.parse(text) as User[];
`;

/** Short texts that touch the common patterns of the grammars that agents meet most. */
export const warmUpSamples: Record<string, string> = {
  'sample.ts': script + types,
  'sample.js': script,
  'sample.json': '{ "name": "a", "list": [1, true, null] }\n',
  'sample.md': '# Title\n\n- **Bold**, `code` and a [link](a.md).\n',
  'sample.py':
    'import os\n\nclass A(B):\n    def f(self, x: int = 1) -> str:\n        """Doc."""\n        return f"{x}"  # c\n',
  'sample.tsx': `${script}${types}const view = <Panel title="a" onClose={() => close()}>{name}<br /></Panel>;\n`,
};
