import type { Because, Rule, Verdict } from '@countersign/protocol';
import { say } from '../phrase.ts';
import type { Match } from './rule-set.ts';

/** Every reason for a verdict: its step in the table, the verdict, and the words for the card. */
const reasons = {
  dataFolder: [1, 'deny', '{path} is in the folder that holds the rules and the audit log.'],
  writeOutside: [1, 'deny', '{path} is outside the folders that may be written.'],
  workdirOutside: [1, 'deny', 'Commands cannot start in {path}, which is outside the workspace.'],
  privateAddress: [1, 'deny', '{host} is a private network address.'],
  planMode: [1, 'deny', 'Plan mode allows only looking.'],
  denyRule: [2, 'deny', 'A rule denies {rule}.'],
  askRule: [3, 'ask', 'A rule says to ask about {rule}.'],
  couldHide: [3, 'ask', 'Part of this command is not known until it runs, and there is a rule on {rule}.'],
  misspeltEffect: [3, 'ask', 'There is a rule on {rule}, which may be a misspelling of this action’s name.'],
  alwaysAsk: [3, 'ask', 'This always needs a person’s answer.'],
  secret: [4, 'ask', '{path} may hold secrets.'],
  runsCode: [4, 'ask', 'Other tools run what is written to {path}.'],
  tooLarge: [4, 'ask', 'The command, or what it goes through, is too large to check for protected files.'],
  readOutside: [5, 'ask', '{path} is outside the workspace.'],
  readOutsideDenied: [5, 'deny', '{path} is outside the workspace, where reading is turned off.'],
  readOutsideAllowed: [5, 'allow', 'Reading outside the workspace is turned on.'],
  commandWritesOutside: [5, 'ask', 'The command writes to {path}, outside the workspace.'],
  allowRule: [6, 'allow', 'A rule allows {rule}.'],
  fullAccess: [6, 'allow', 'Full access is on.'],
  looks: [7, 'allow', 'It only looks.'],
  unknownSyntax: [8, 'ask', 'The command cannot be read as Bash, so what it does is not known.'],
  unknownProgram: [8, 'ask', 'What this command runs is not known until it runs.'],
  unknownFile: [8, 'ask', 'Which files this command uses is not known until it runs.'],
  escalation: [8, 'ask', 'It asks to lift a safeguard: {name}.'],
  write: [8, 'ask', 'No rule allows changing {path}.'],
  run: [8, 'ask', 'No rule allows running {program}.'],
  reach: [8, 'ask', 'No rule allows reaching {host}.'],
  custom: [8, 'ask', 'No rule allows the action “{name}”.'],
} as const satisfies Record<string, readonly [number, Verdict, string]>;

export type Reason = keyof typeof reasons;

/** The verdict on one effect. Its sentence is made only if it decides the call. */
export interface Finding {
  reason: Reason;
  step: number;
  verdict: Verdict;
  match?: Match;
}

export function finding(reason: Reason, match?: Match): Finding {
  return { reason, step: reasons[reason][0], verdict: reasons[reason][1], match };
}

function describe({ command, path, access, host, effect, readOnlyCommands, tool }: Rule): string {
  if (readOnlyCommands) return 'read-only commands';
  if (access) return `${access === 'read' ? 'reading' : 'writing'} “${path}”`;
  const pattern = (Array.isArray(command) ? command.join(' ') : command) ?? path ?? host ?? effect ?? tool;
  return `“${pattern?.slice(0, 200)}”`;
}

export function explain({ reason, step, match }: Finding, about: Record<string, string>): Because {
  const { text, phrase } = say(
    `because.${reason}`,
    reasons[reason][2],
    match ? { rule: describe(match.rule) } : about,
  );
  return match ? { step, text, phrase, rule: match.rule, source: match.source } : { step, text, phrase };
}

export function explainUnattended(asked: Because): Because {
  return { ...asked, ...say('because.unattended', '{why} Nobody is there to ask.', { why: asked.text }) };
}
