import { plural, type Strings } from '../strings/strings.tsx';

export const previewStrings = {
  'preview.sandboxed': 'Sandboxed',
  'preview.unsandboxed': 'Not sandboxed',
  'preview.network': 'Uses the network',
  'preview.background': 'In the background',
  'preview.workdir': 'in {path}',
  'preview.ask': 'Needs a yes',
  'preview.allow': 'Allowed',
  'preview.deny': 'Denied',
  'preview.moreParts': /* @__PURE__ */ plural('{count} more part', '{count} more parts'),
  'preview.writable': 'Can change data',
  'preview.readOnly': 'Read-only',
  'preview.noInput': 'No input',
  'preview.hints': 'Its provider claims, unchecked:',
  'preview.in_progress': 'In progress',
  'preview.completed': 'Done',
  'preview.point': 'At {x}, {y} on a screen of {width} × {height}',
} satisfies Strings;
