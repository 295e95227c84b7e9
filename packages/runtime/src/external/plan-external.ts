import { resolve } from 'node:path';
import picomatch from 'picomatch';
import { type Sentence, say } from '../phrase.ts';
import { planChanges } from '../tools/files/changes.ts';
import { targetOf } from '../tools/files/target.ts';
import type { Plan, PlannedEffect, ToolContext } from '../tools/tool.ts';
import { hostOf, isInternalHost } from '../tools/web/address.ts';
import { parseUrl } from '../tools/web/https-get.ts';
import type { Action, ChangeAction, RunAction } from './action.ts';
import { changesOf } from './plan-changes.ts';
import { planCommands, readsOfSearch } from './plan-commands.ts';

type Piece = Partial<Pick<Plan, 'summary' | 'effects' | 'preview'>>;
type OtherAction = Exclude<Action, RunAction | ChangeAction>;

const changeKinds = new Set(['write', 'edit', 'rewrite', 'delete']);
const isChange = (action: Action): action is ChangeAction => changeKinds.has(action.kind);
const isRun = (action: Action): action is RunAction => action.kind === 'run';

const wording = {
  read: ['file.read', 'Read {path}'],
  search: ['file.search-all', 'Search {path}'],
  list: ['file.list', 'List {path}'],
  touch: ['file.edit', 'Edit {path}'],
} as const;

async function pieceOf(tool: string, action: OtherAction, context: ToolContext): Promise<Piece> {
  switch (action.kind) {
    case 'use':
      return { effects: [{ kind: 'custom', name: tool, sideEffect: action.sideEffect }] };
    case 'ask':
      return { effects: [{ kind: 'custom', name: tool, alwaysAsk: true }] };
    case 'fetch': {
      const url = parseUrl(action.url);
      const host = hostOf(url);
      return {
        summary: say('web.fetch', 'Fetch {url}', { url: url.href }),
        effects: [{ kind: 'reach', host, ...(isInternalHost(host) && { private: true }) }],
        preview: { kind: 'site', url: url.href, host },
      };
    }
    default: {
      const kind = action.kind === 'touch' ? 'write' : 'read';
      // A glob can leave its folder, with `..` or from the root.
      const written =
        action.kind === 'list'
          ? resolve(context.workspace, action.path, picomatch.scan(action.pattern).base)
          : action.path;
      const { path, name } = targetOf(context, written, kind);
      const below: PlannedEffect[] = action.kind === 'search' ? await readsOfSearch(path, context) : [];
      const [key, template] = wording[action.kind];
      return { summary: say(key, template, { path: name }), effects: [{ kind, path }, ...below] };
    }
  }
}

/**
 * The plan of a tool that another program carries out: its actions as effects, with their diff or their commands
 * to show. The runtime writes and runs none of it. `fields` are shown where there is nothing better.
 */
export async function planExternal(
  { tool, actions, fields }: { tool: string; actions: Action[]; fields: Record<string, unknown> },
  context: ToolContext,
): Promise<Plan> {
  const changes = await changesOf(actions.filter(isChange), context);
  const changing = changes.length > 0 ? await planChanges(context, changes) : undefined;
  const pieces: Piece[] = [(await planCommands(actions.filter(isRun), context)) ?? {}, changing ?? {}];
  for (const action of actions)
    if (!isChange(action) && !isRun(action)) pieces.push(await pieceOf(tool, action, context));

  const [only, ...others] = pieces.filter((piece) => piece.summary);
  const summary: string | Sentence =
    (others.length === 0 && only?.summary) || say('tool.use', 'Use {tool}', { tool });
  // One preview cannot show two kinds of thing, and nothing that will happen may be out of sight.
  const isWhole = others.length === 0 && (changing || only?.preview);
  return {
    summary,
    effects: pieces.flatMap((piece) => piece.effects ?? []),
    changes,
    preview: isWhole ? only?.preview : { kind: 'fields', fields },
    external: true,
  };
}
