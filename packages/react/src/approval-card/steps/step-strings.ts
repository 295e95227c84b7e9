import { plural, type Strings } from '../../strings/strings.tsx';

/** For the parts of the card that load on demand. */
export const approvalStepStrings = {
  'approvalCard.back': 'Back',
  'approvalCard.confirm': 'Confirm',
  'approvalCard.confirmTitle': 'Are you sure?',
  'approvalCard.confirmRules': 'This allows {rules} {scope}. You will not be asked again.',
  'approvalCard.confirmEverything':
    'The agent gets full access until this session ends: it can edit files and run commands without asking.',
  'approvalCard.confirmOnce': 'Please confirm your answer.',
  'approvalCard.reasonTitle': 'Reason for the agent',
  'approvalCard.reasonHint': 'What should it do instead?',
  'approvalCard.alsoStop': 'Also stop the turn',
  'approvalCard.narrowTitle': 'Remember only this',
  'approvalCard.narrowHint': 'Leave a rule out, or make its pattern more specific.',
  'approvalCard.commandPattern': 'Command',
  'approvalCard.writePattern': 'Edits to',
  'approvalCard.readPattern': 'Reading',
  'approvalCard.pathPattern': 'Files',
  'approvalCard.scope': 'How long',
  'approvalCard.allowAndRemember': 'Allow and remember',
  'approvalCard.editTitle': 'Edit the input',
  'approvalCard.editHint': 'It is checked against the rules again, and the agent is told what you changed.',
  'approvalCard.input': 'Input',
  'approvalCard.invalidJson': 'This is not valid JSON.',
  'approvalCard.trialTitle': 'Trial run',
  'approvalCard.trialFiles': /* @__PURE__ */ plural(
    '{count} file would change',
    '{count} files would change',
  ),
  'approvalCard.trialNothing': 'No file would change',
  'approvalCard.trialExit': 'Exit code {code}',
  'approvalCard.trialStopped': 'Did not finish',
  'approvalCard.trialIncomplete': 'These changes cannot be applied as they are. {reason}',
} satisfies Strings;
