import { domainToASCII } from 'node:url';
import { type Rule, type RuleSource, ruleSchema } from '@countersign/protocol';
import stringify from 'safe-stable-stringify';
import { CountersignError, messageOf } from '../countersign-error.ts';
import { parse } from '../parse.ts';
import { parseCommandPattern } from './command-pattern.ts';
import { type Sorted, sortFlags } from './flag-order.ts';
import { GlobIndex } from './glob-index.ts';
import {
  globExpression,
  literalsOf,
  parsePathPattern,
  type Span,
  spanOf,
  withContent,
} from './path-pattern.ts';

export interface Match {
  rule: Rule;
  source: RuleSource;
  /** Among rules that match alike, the first by this text is named, so that their order never matters. */
  order: string;
  /** It matches by an absolute path. */
  absolute?: boolean;
  /** It names one path, with no wildcard. */
  literal?: boolean;
}

export interface CommandNode {
  next: Map<string, CommandNode>;
  exact: Match[];
  open: Match[];
  /** A deny or ask rule at this node or beyond it. */
  guard?: Match;
}

/** The rules of one source that share a `tool` and a `definition`, filed by what they match. */
export interface RuleGroup {
  whole: Match[];
  readOnlyCommands: Match[];
  effects: GlobIndex<Match>;
  /** The deny and ask rules on effects. */
  effectGuards: Match[];
  commands: CommandNode;
  /** The deny and ask rules on commands whose flags may stand in any order, by the head of the command. */
  flagGuards: Map<string, { sorted: Sorted; open: boolean; match: Match }[]>;
  hosts: GlobIndex<Match>;
  /** Patterns from the workspace root, those that climb out of it, and absolute ones. */
  paths: Partial<Record<'inside' | 'climbing' | 'absolute', GlobIndex<Match>>>;
  /** The deny and ask rules on paths. */
  pathGuards: (Match & { span: Span })[];
  /** Its allow rules hold only for a tool with this fingerprint. */
  definition?: string;
}

export interface RuleSet {
  /** The groups whose rules hold for a tool. */
  groupsFor(tool: string): readonly RuleGroup[];
}

const subjectKeys = ['command', 'path', 'host', 'readOnlyCommands', 'effect'] as const;

/** On systems whose file names ignore case, rules do too. An accent is the same however it is encoded. */
export const foldCase: (path: string) => string =
  process.platform === 'darwin' || process.platform === 'win32'
    ? (path) => path.normalize().toLowerCase()
    : (path) => path.normalize();

export function isWholeTool(rule: Rule): boolean {
  return subjectKeys.every((key) => rule[key] === undefined);
}

export function normaliseHost(host: string): string {
  return host.toLowerCase().replace(/\.$/, '');
}

const commandNode = (): CommandNode => ({ next: new Map(), exact: [], open: [] });

function fileCommand(group: RuleGroup, command: string | string[], match: Match): void {
  const { words, open } = parseCommandPattern(command);
  const guard = match.rule.action === 'allow' ? undefined : match;
  let node = group.commands;
  node.guard ??= guard;
  for (const word of words) {
    node = node.next.getOrInsertComputed(word, commandNode);
    node.guard ??= guard;
  }
  node[open ? 'open' : 'exact'].push(match);
  const sorted = guard && sortFlags(words);
  if (sorted?.flags.size) group.flagGuards.getOrInsert(sorted.head, []).push({ sorted, open, match });
}

function filePath(group: RuleGroup, path: string, match: Match): void {
  const guards = match.rule.action !== 'allow';
  for (const { glob, absolute, literal } of parsePathPattern(foldCase(path))) {
    const place = absolute ? 'absolute' : /^\.\.(\/|$)/.test(glob) ? 'climbing' : 'inside';
    const pattern = guards ? withContent(glob) : glob;
    if (guards) group.pathGuards.push({ ...match, span: spanOf(pattern) });
    group.paths[place] ??= new GlobIndex();
    group.paths[place].add(globExpression(pattern), literalsOf(pattern), {
      ...match,
      absolute,
      literal: literal !== undefined,
    });
  }
}

function fileHost(group: RuleGroup, host: string, match: Match): void {
  const [, wildcard = '', name = ''] = /^(\*\.|\*$)?(.*)$/s.exec(host) ?? [];
  const ascii = /[*/\s]/.test(name) ? '' : domainToASCII(name);
  if (ascii === '' && host !== '*') {
    throw new Error('write a name such as "docs.test" or "*.docs.test", with no scheme, port or path');
  }
  group.hosts.addWildcard(wildcard + normaliseHost(ascii), match);
}

function fileEffect(group: RuleGroup, effect: string, match: Match): void {
  // An allow rule may be made from an effect's own name, and a star in that must not widen it.
  if (match.rule.action === 'allow') {
    group.effects.add(new RegExp(`^${RegExp.escape(effect)}$`), [effect], match);
  } else {
    group.effects.addWildcard(effect, match);
    group.effectGuards.push(match);
  }
}

function fileRule(group: RuleGroup, match: Match): void {
  const { command, path, host, effect, readOnlyCommands } = match.rule;
  if (command !== undefined) fileCommand(group, command, match);
  else if (path !== undefined) filePath(group, path, match);
  else if (host !== undefined) fileHost(group, host, match);
  else if (effect !== undefined) fileEffect(group, effect, match);
  else group[readOnlyCommands ? 'readOnlyCommands' : 'whole'].push(match);
}

/** A rule with one of these looks right and never matches. In JSON, the `\n` of `"private\notes"` is a line break. */
const unseenIn: Record<string, RegExp> = {
  command: /(?![ \t\n])[\s\p{Cc}\u200b]/u,
  path: /^\s|\s$|(?<!\[)[\p{Cc}\u200b]/u,
};

function conflictIn(rule: Rule): string | undefined {
  const keys = subjectKeys.filter((key) => rule[key] !== undefined);
  if (keys.join() === 'command,effect') {
    if (rule.action !== 'allow') return 'command and effect stand together only in an allow rule';
  } else if (keys.length > 1) return `${keys.join(' and ')} cannot stand in one rule. Write a rule for each`;
  const unseen = Object.entries(rule).find(
    ([key, text]) => typeof text === 'string' && (unseenIn[key] ?? /^\s|\s$/).test(text),
  );
  if (unseen) return `${unseen[0]}: it holds white space or a character that cannot be seen. Remove it`;
  if (rule.access && !rule.path) return 'access: it needs a path beside it';
  if (rule.definition && !rule.tool) return 'definition: it needs a tool beside it';
  if (keys.length === 0 && !rule.tool) return `it needs one of tool, ${subjectKeys.join(', ')}`;
  return undefined;
}

/** Validates rules and files them, so that the cost of a verdict hardly depends on how many there are. */
export function compileRules(rules: readonly Rule[], source: RuleSource): RuleSet {
  const groups = new Map<string, RuleGroup>();
  const byTool = new GlobIndex<RuleGroup>();
  const distinct = new Map(rules.map((rule) => [stringify(rule) ?? '', rule]));

  for (const order of [...distinct.keys()].sort()) {
    const what = `The rule ${order.slice(0, 300)}`;
    const invalid = (why: string): Error =>
      new CountersignError('invalid-rule', `${what} is not valid. ${why}.`);
    const rule = parse(ruleSchema, distinct.get(order), 'invalid-rule', what);
    const conflict = conflictIn(rule);
    if (conflict) throw invalid(conflict);
    // It is a valid pattern for a name with a star, so a rule that is already stored must still load.
    if (source === 'host' && rule.path?.includes('\\**')) throw invalid('path: write / between folders');

    const { tool = '*' } = rule;
    const definition = rule.action === 'allow' ? rule.definition : undefined;
    const key = JSON.stringify([tool, definition]);
    let group = groups.get(key);
    if (!group) {
      group = {
        whole: [],
        readOnlyCommands: [],
        effects: new GlobIndex(),
        effectGuards: [],
        commands: commandNode(),
        flagGuards: new Map(),
        hosts: new GlobIndex(),
        paths: {},
        pathGuards: [],
        definition,
      };
      groups.set(key, group);
      byTool.addWildcard(tool, group);
    }
    try {
      fileRule(group, { rule, source, order });
    } catch (error) {
      throw invalid(`${subjectKeys.find((name) => rule[name] !== undefined)}: ${messageOf(error)}`);
    }
  }

  const known = new Map<string, RuleGroup[]>();
  return {
    groupsFor: (tool) =>
      known.getOrInsertComputed(tool, () => {
        const found: RuleGroup[] = [];
        byTool.collect(tool, found);
        return found;
      }),
  };
}
