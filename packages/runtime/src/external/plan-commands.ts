import type { CommandPart } from '@countersign/protocol';
import { parse } from '../parse.ts';
import { say } from '../phrase.ts';
import { commandLineOf } from '../shell/command-line.ts';
import { commandInputSchema, planCommand } from '../tools/commands/command-plan.ts';
import type { Plan, PlannedEffect, ToolContext } from '../tools/tool.ts';
import type { RunAction } from './action.ts';

/** Each command is parsed alone, so that an open quote in one cannot hide the next. None has our sandbox. */
export async function planCommands(actions: RunAction[], context: ToolContext): Promise<Plan | undefined> {
  const effects: PlannedEffect[] = [];
  const parts: CommandPart[] = [];
  const lines: string[] = [];
  let plan: Plan | undefined;
  for (const { kind: _, command: given, ...options } of actions) {
    const command = typeof given === 'string' ? given : commandLineOf(given);
    const input = parse(commandInputSchema, { command, ...options }, 'invalid-input', 'The command');
    const { summary, preview, effects: own = [] } = await planCommand(input, context, undefined);
    if (preview?.kind !== 'command') continue;
    for (const effect of own) {
      const part = 'part' in effect ? effect.part : undefined;
      effects.push(part === undefined ? effect : ({ ...effect, part: part + parts.length } as PlannedEffect));
    }
    parts.push(...preview.parts);
    lines.push(command);
    plan = {
      summary: plan ? say('command.run-several', 'Run {count} commands', { count: lines.length }) : summary,
      effects,
      preview: { ...preview, command: lines.join('\n'), parts },
    };
  }
  return plan;
}

/** The files that a search below a path comes upon, where they are guarded more than the path itself. */
export async function readsOfSearch(path: string, context: ToolContext): Promise<PlannedEffect[]> {
  const plan = await planCommands([{ kind: 'run', command: ['grep', '-r', '-e', '.', '--', path] }], context);
  return (plan?.effects ?? []).flatMap((effect): PlannedEffect[] => {
    if (effect.kind === 'read') return 'workdir' in effect ? [] : [{ kind: 'read', path: effect.path }];
    // The folder was too large to look through.
    return effect.kind === 'run' && effect.unknown ? [{ ...effect, part: undefined }] : [];
  });
}
