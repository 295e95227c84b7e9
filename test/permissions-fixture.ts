import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import type { Rule, RuntimeOptions } from '@countersign/runtime';
import cases from './permissions.cases.json' with { type: 'json' };
import { type Files, fixture } from './support/fixture.ts';

export const allow = (rule: Omit<Rule, 'action'>): Rule => ({ action: 'allow', ...rule });
export const ask = (rule: Omit<Rule, 'action'>): Rule => ({ action: 'ask', ...rule });
export const deny = (rule: Omit<Rule, 'action'>): Rule => ({ action: 'deny', ...rule });

export const anyCommand = allow({ tool: 'run_command' });
export const readOnly = allow({ readOnlyCommands: true });
export const edits = allow({ path: '**', access: 'write' });

/** A runtime on the folders of the case file: sources, a secret, a private folder, and links in and out. */
export async function project(options: Partial<RuntimeOptions> & { files?: Files } = {}) {
  const made = await fixture({ ...options, files: { ...cases.fixture.files, ...options.files } });
  for (const [link, target] of Object.entries(cases.fixture.symlinks))
    symlinkSync(target, join(made.workspace, link));
  const check = (command: string, more = {}) => made.session.check('run_command', { command, ...more });

  /** The commands whose verdict is not among those given, each with its reason. None of them is run. */
  async function misjudged(commands: readonly string[], ...verdicts: string[]) {
    const wrong: string[] = [];
    for (const command of commands) {
      const { verdict, because, error } = await check(command);
      if (error || !verdicts.includes(verdict))
        wrong.push(`${command} -> ${verdict}: ${error?.message ?? because.text}`);
    }
    return wrong;
  }
  return { ...made, check, misjudged };
}

/** One command a line. `⏎` stands for a line break inside a command. */
export const lines = (text: TemplateStringsArray): string[] =>
  text.raw
    .join('')
    .trim()
    .split('\n')
    .map((line) =>
      line
        .trim()
        .replaceAll('⏎', '\n')
        .replace(/\\(`|\$(?=\{))/g, '$1'),
    );
