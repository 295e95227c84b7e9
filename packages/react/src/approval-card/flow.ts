import type { Remember } from '@countersign/protocol';
import type { approvalCardStrings } from './card-strings.ts';

/** One answer that a flow offers. It is left out wherever the runtime would refuse it. */
export interface FlowChoice {
  id: string;
  /** The text itself, or the key of a string. `{rules}` stands for what the choice remembers. */
  label: keyof typeof approvalCardStrings | (string & {});
  decision: 'allow' | 'deny';
  /** With deny: also end the turn. */
  stop?: boolean;
  remember?: Pick<Remember, 'scope'> & Partial<Remember>;
  /** With deny: first ask for words for the agent. */
  reason?: boolean;
  /** Asks a second time, even where the runtime does not insist. */
  confirm?: boolean | 'high-risk';
  /** A key that gives this answer at once. */
  key?: string;
  /** What Enter and `y` confirm until another is chosen. */
  primary?: boolean;
  /** The id of the choice in whose menu this one stands. */
  menu?: string;
}

export interface Flow {
  choices: readonly FlowChoice[];
  /** Buttons in a row, or a numbered list. */
  layout?: 'row' | 'list';
  /** What Esc does. By default, nothing. */
  escape?: 'deny' | 'cancel';
}

const allow: FlowChoice = { id: 'allow', label: 'approvalCard.allow', decision: 'allow', primary: true };
const deny: FlowChoice = { id: 'deny', label: 'approvalCard.deny', decision: 'deny' };

function remembering(
  label: keyof typeof approvalCardStrings,
  match: Remember['match'],
  scope: Remember['scope'],
  more?: Partial<FlowChoice>,
): FlowChoice {
  const decision = more?.decision ?? 'allow';
  return { id: `${decision}-${match}-${scope}`, label, decision, remember: { scope, match }, ...more };
}

function presets(): Record<'standard' | 'simple' | 'similar' | 'escalating' | 'scoped', Flow> {
  // Only a subagent's question offers it, and that question offers no other remembering.
  const run = remembering('approvalCard.allowRun', 'similar', 'run');
  const inAllowMenu = { menu: 'allow-similar-session' };
  return {
    standard: {
      choices: [
        deny,
        { ...deny, id: 'deny-reason', label: 'approvalCard.denyReason', reason: true, menu: 'deny' },
        { ...deny, id: 'deny-stop', label: 'approvalCard.denyStop', stop: true, menu: 'deny' },
        remembering('approvalCard.denySimilar', 'similar', 'session', { decision: 'deny', menu: 'deny' }),
        remembering('approvalCard.allowRules', 'similar', 'session'),
        remembering('approvalCard.similarWorkspace', 'similar', 'workspace', inAllowMenu),
        remembering('approvalCard.similarAlways', 'similar', 'always', inAllowMenu),
        remembering('approvalCard.toolSession', 'tool', 'session', inAllowMenu),
        remembering('approvalCard.toolWorkspace', 'tool', 'workspace', inAllowMenu),
        remembering('approvalCard.toolAlways', 'tool', 'always', inAllowMenu),
        remembering('approvalCard.everything', 'everything', 'session', inAllowMenu),
        run,
        allow,
      ],
    },
    simple: {
      choices: [
        { ...deny, stop: true },
        remembering('approvalCard.toolAlways', 'tool', 'always', { confirm: 'high-risk' }),
        run,
        allow,
      ],
    },
    similar: {
      layout: 'list',
      escape: 'cancel',
      choices: [
        { ...allow, label: 'approvalCard.yes' },
        remembering('approvalCard.yesSimilar', 'similar', 'session'),
        run,
        { ...deny, label: 'approvalCard.no' },
        remembering('approvalCard.noSimilar', 'similar', 'session', { decision: 'deny' }),
      ],
    },
    escalating: {
      layout: 'list',
      escape: 'deny',
      choices: [
        { ...allow, label: 'approvalCard.thisCall' },
        remembering('approvalCard.toolSession', 'tool', 'session'),
        remembering('approvalCard.everything', 'everything', 'session'),
        run,
        deny,
      ],
    },
    scoped: {
      choices: [
        allow,
        remembering('approvalCard.forSession', 'similar', 'session'),
        remembering('approvalCard.forWorkspace', 'similar', 'workspace'),
        remembering('approvalCard.always', 'similar', 'always'),
        run,
        deny,
      ],
    },
  };
}

/** The flows that ship. `standard` offers every answer, and is the default. */
export const flows: ReturnType<typeof presets> = /* @__PURE__ */ presets();
export type FlowName = keyof typeof flows;
