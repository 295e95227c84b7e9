import { existsSync, globSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, it } from 'vitest';
import { root } from './support/sources.ts';

const pages = globSync(['*.md', 'docs/**/*.md', '{packages,apps}/*/README.md'], { cwd: root });
const proseOf = (page: string) => readFileSync(join(root, page), 'utf8').replace(/^```[\s\S]*?^```/gm, '');

const anchorsOf = (page: string) =>
  Array.from(proseOf(page).matchAll(/^#+ (.+)/gm), ([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

const links = pages.flatMap((page) =>
  Array.from(proseOf(page).matchAll(/\]\((?!\w+:)([^)#]*)#?([^)]*)\)/g), ([, path, anchor]) => ({
    page,
    target: path ? join(dirname(page), path) : page,
    anchor,
  })),
);

it('has no link that leads nowhere', () => {
  const isBroken = ({ target, anchor }) =>
    !existsSync(join(root, target)) || (anchor && !anchorsOf(target).includes(anchor));
  expect(links.filter(isBroken)).toEqual([]);
});

it('links every page of the manual from the README', () => {
  const linked = links.filter(({ page }) => page === 'README.md').map(({ target }) => target);
  expect(linked).toEqual(expect.arrayContaining(pages.filter((page) => page.startsWith('docs'))));
});
