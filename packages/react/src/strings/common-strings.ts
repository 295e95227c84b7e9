import { plural, type Strings } from './strings.tsx';

export const commonStrings = {
  'common.close': 'Close',
  'common.notLoaded': 'Part of this page could not be loaded. Reload it to try again.',
  'common.moreCharacters': /* @__PURE__ */ plural('{number} more character', '{number} more characters'),
  'common.moreLines': /* @__PURE__ */ plural('{characters}, {number} line', '{characters}, {number} lines'),
  'common.cancel': 'Cancel',
  'common.showMore': 'Show {count} more',
  'common.showLess': 'Show less',
} satisfies Strings;
