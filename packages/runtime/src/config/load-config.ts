import { readFile, stat } from 'node:fs/promises';
import {
  findNodeAtLocation,
  getNodeValue,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from 'jsonc-parser';
import type { z } from 'zod';
import { CountersignError, messageOf } from '../countersign-error.ts';
import { compileRules } from '../policy/rule-set.ts';
import { decodeText } from '../workspace/text.ts';
import { type Config, type ConfigFile, configFileSchema, rulesOf } from './schema.ts';

interface Problem {
  offset: number;
  message: string;
}

const maxBytes = 4 * 2 ** 20;
const shownProblems = 10;

async function readText(path: string): Promise<string> {
  const stats = await stat(path);
  if (!stats.isFile() || stats.size > maxBytes) throw new Error('it must be a file of at most 4 MB');
  const decoded = decodeText(await readFile(path));
  if (!decoded) throw new Error('it is not text. Save it as UTF-8');
  return decoded.text;
}

function syntaxProblem({ error, offset, length }: ParseError, text: string): Problem {
  const what = printParseErrorCode(error)
    .replace(/\B[A-Z]/g, ' $&')
    .toLowerCase();
  const found = JSON.stringify(text.slice(offset, offset + Math.min(length, 40)));
  return { offset, message: length > 0 ? `${what} at ${found}` : what };
}

/** A parser keeps only the last of two equal keys, which would drop the first list of deny rules in silence. */
function repeatedKeys({ type, children = [] }: Node): Problem[] {
  const seen = new Set<string>();
  const keys = type === 'object' ? children.flatMap((property) => property.children?.[0] ?? []) : [];
  const repeated = keys.filter(({ value }) => seen.has(value) || !seen.add(value));
  return [
    ...repeated.map(({ offset, value }) => ({ offset, message: `${value}: this key is given twice` })),
    ...children.flatMap(repeatedKeys),
  ];
}

/** A rule with a stray byte in its pattern would match nothing. In a comment it does no harm. */
function strayBytes({ type, value, offset, children = [] }: Node): Problem[] {
  if (type !== 'string' || !value.includes('\ufffd')) return children.flatMap(strayBytes);
  return [{ offset, message: `${JSON.stringify(value)} holds a byte that is no character. Type it again` }];
}

function problemAt(root: Node, path: (string | number)[], message: string): Problem {
  const node = findNodeAtLocation(root, path) ?? findNodeAtLocation(root, path.slice(0, -1)) ?? root;
  return { offset: node.offset, message: path.length > 0 ? `${path.join('.')}: ${message}` : message };
}

function schemaProblems(root: Node, issue: z.core.$ZodIssue): Problem[] {
  const path = issue.path.map((key) => (typeof key === 'number' ? key : String(key)));
  if (issue.code === 'unrecognized_keys')
    return issue.keys.map((key) => problemAt(root, [...path, key], 'unknown key'));
  const found =
    issue.code === 'invalid_value' ? `, not ${JSON.stringify(findNodeAtLocation(root, path)?.value)}` : '';
  return [problemAt(root, path, issue.message + found.replace(', not undefined', ''))];
}

function ruleProblems(root: Node, file: ConfigFile): Problem[] {
  return rulesOf(file).flatMap(({ at, rule }) => {
    try {
      compileRules([rule], 'host');
      return [];
    } catch (error) {
      return problemAt(root, at, messageOf(error));
    }
  });
}

function parseConfig(text: string): Config {
  function refuse(problems: Problem[]): void {
    const lineOf = (offset: number): number => text.slice(0, offset).split(/\r\n|\r|\n/).length;
    const lines = problems
      .slice(0, shownProblems)
      .map(({ offset, message }) => `line ${lineOf(offset)}: ${message}`);
    if (lines.length > 0) throw new Error(lines.join('\n'));
  }

  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true });
  // Later syntax errors only follow from the first.
  refuse(errors.slice(0, 1).map((error) => syntaxProblem(error, text)));
  if (!root) throw new Error('it is empty');
  refuse([...repeatedKeys(root), ...strayBytes(root)]);
  const file: ConfigFile = JSON.parse(JSON.stringify(getNodeValue(root)));
  refuse(
    configFileSchema.safeParse(file).error?.issues.flatMap((issue) => schemaProblems(root, issue)) ?? [],
  );
  refuse(ruleProblems(root, file));

  const { $schema, autoApprove, allowedCommands, ...options } = file;
  const rules = rulesOf(file).map(({ rule }) => rule);
  return rules.length > 0 ? { ...options, rules } : options;
}

/**
 * Reads a configuration file: JSON with comments. Any fault in it is an error that names the line and the key.
 *
 * ```ts
 * const runtime = await createRuntime({ workspace, ...(await loadConfig('countersign.jsonc')) });
 * ```
 */
export async function loadConfig(path: string): Promise<Config> {
  try {
    return parseConfig(await readText(path));
  } catch (cause) {
    throw new CountersignError(
      'invalid-config',
      `The configuration ${path} cannot be used: ${messageOf(cause)}`,
      { cause },
    );
  }
}
