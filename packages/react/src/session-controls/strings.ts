import type { Strings } from '../strings/strings.tsx';

export const sessionControlStrings = {
  'fullAccessBanner.title': 'Full access is on.',
  'fullAccessBanner.text': 'The agent edits files and runs commands without asking.',
  'fullAccessBanner.turnOff': 'Turn off',
  'modeSwitch.label': 'Mode',
  'modeSwitch.default': 'Ask',
  'modeSwitch.plan': 'Plan',
  'modeSwitch.full-access': 'Full access',
  'modeSwitch.default.hint': 'Asks before anything that no rule allows',
  'modeSwitch.plan.hint': 'Only looks, and changes nothing',
  'modeSwitch.full-access.hint': 'Does not ask',
  'modeSwitch.confirmTitle': 'Turn on full access?',
  'modeSwitch.confirmText':
    'Until this session ends, the agent may edit files, run commands and reach sites without asking. Deny and ask rules still hold, and protected files still ask.',
  'modeSwitch.confirm': 'Turn on full access',
  'panicButton.stop': 'Stop everything',
  'panicButton.hint': 'Cancels every running and waiting call, and blocks new ones',
  'panicButton.hintWithKeys': '{hint} ({keys})',
  'panicButton.resume': 'Resume',
  'panicBanner.you': 'You stopped everything.',
  'panicBanner.person': '{name} stopped everything.',
  'panicBanner.text': 'No call runs until someone resumes.',
} satisfies Strings;
