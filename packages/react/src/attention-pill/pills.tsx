'use client';
import type { ReactNode } from 'react';
import { arrowDownIcon, Icon, shieldIcon } from '../primitives/icons.tsx';
import { composeHandlers, type Part, type PartProps, part } from '../primitives/parts.ts';
import { useStrings } from '../strings/strings.tsx';
import { useAttention } from './root.tsx';
import { attentionPillStrings } from './strings.ts';

export function usePillProps(
  props: PartProps<'button'>,
  name: 'messages' | 'approvals' | 'sessions',
  count: number,
  icon: string,
  onClick: () => void,
): PartProps<'button'> | null {
  const children: ReactNode = (
    <>
      <Icon path={icon} />
      {useStrings(attentionPillStrings)(`attentionPill.${name}`, { count })}
    </>
  );
  return count > 0
    ? { type: 'button', children, ...props, onClick: composeHandlers(props.onClick, onClick) }
    : null;
}

/** Shown when messages finished while the reader was scrolled up. */
export const Messages: Part<'button'> = /* @__PURE__ */ part(
  'button',
  'messages',
  function useMessages(props) {
    const { unread, show } = useAttention();
    return usePillProps(props, 'messages', unread, arrowDownIcon, () => show());
  },
);

/** Shown while a card is scrolled away or covered. */
export const Approvals: Part<'button'> = /* @__PURE__ */ part(
  'button',
  'approvals',
  function useApprovals(props) {
    const { unseen, show } = useAttention();
    return usePillProps(props, 'approvals', unseen.length, shieldIcon, () => show(unseen[0]));
  },
);
