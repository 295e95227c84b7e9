import { plural, type Strings } from '../strings/strings.tsx';

export const attentionPillStrings = {
  'attentionPill.messages': /* @__PURE__ */ plural('{count} new message', '{count} new messages'),
  'attentionPill.approvals': /* @__PURE__ */ plural('Approval pending', '{count} approvals pending'),
  'attentionPill.sessions': /* @__PURE__ */ plural(
    '{count} other session waits',
    '{count} other sessions wait',
  ),
  'attentionPill.title': '({count}) {title}',
} satisfies Strings;
