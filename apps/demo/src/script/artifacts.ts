import type { Scene, ScriptRun } from '@countersign/agent';
import { act, call, linesOf, setback } from './moves.ts';
import { tipPage } from './tip-page.ts';

const title = 'Tip calculator';

/** Mermaid reads a label as markup, so all but plain characters go in as entities. */
const label = (name: string): string =>
  `"${name.replace(/[^\p{L}\p{N}_./ -]/gu, (sign) => `#${sign.codePointAt(0)};`)}"`;

export function* diagram(): ScriptRun {
  const paths = linesOf(yield* call('', 'list_directory', { depth: 2, limit: 24 }));
  const edges = paths.map((path, index) => {
    const parent = paths.findLastIndex(
      (other) => other !== path && other.endsWith('/') && path.startsWith(other),
    );
    const name = label(path.slice(paths[parent]?.length ?? 0));
    return `  ${parent < 0 ? 'root' : `n${parent}`} --> n${index}${path.endsWith('/') ? `[${name}]` : `(${name})`}`;
  });
  const content = ['flowchart LR', '  root([Workspace])', ...edges].join('\n');
  const result = yield* act('', 'Draw the project', 'artifact_create', {
    kind: 'mermaid',
    title: 'Project layout',
    content,
  });
  return result.failed
    ? setback(result)
    : 'The diagram is in the panel. It shows the first two levels of the workspace.';
}

export function* buildPage(): ScriptRun {
  const input = { kind: 'tsx', title, content: tipPage({ split: false }) };
  const result = yield* act('I will build a small React page.', 'Build the page', 'artifact_create', input);
  return result.failed
    ? setback(result)
    : 'It runs in the panel, in a frame that can reach neither this page nor the network. Ask me to revise it.';
}

export function* revisePage({ earlier }: Scene): ScriptRun {
  const isPage = ({ tool, input, failed }: Scene['earlier'][number]): boolean =>
    tool === 'artifact_create' && !failed && (input as { title?: string }).title === title;
  const made =
    earlier.findLast(isPage) ??
    (yield* act('There is no page yet, so I will build it first.', 'Build the page', 'artifact_create', {
      kind: 'tsx',
      title,
      content: tipPage({ split: false }),
    }));
  if (made.failed) return setback(made);
  const input = { id: /of the artifact ([\w-]+)/.exec(made.text)?.[1], content: tipPage({ split: true }) };
  const result = yield* act('I will let it split the bill.', 'Revise the page', 'artifact_update', input);
  return result.failed
    ? setback(result)
    : 'The page now splits the bill. **Versions** compares it with the one before, and can restore that.';
}
