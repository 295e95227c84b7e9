import type { Message } from '@countersign/protocol';
import { type ReactNode, useRef } from 'react';
import { useMessage, useTimeline } from '../provider/hooks.ts';
import { ToolCallCard } from '../tool-call-card/index.ts';
import { AttentionPill, type AttentionPillProps } from './index.ts';

export function message(position: number, more?: Partial<Message>): Message {
  const text = `Step ${position}: I read the next file, and noted where it rounds an amount.`;
  return { id: `message-${position}`, role: 'assistant', text, position, ...more };
}

export const history = (count: number): Message[] =>
  Array.from({ length: count }, (_, index) => message(index + 1));

function Said({ id }: { id: string }): ReactNode {
  return <p style={{ marginBlock: 10, whiteSpace: 'pre-wrap' }}>{useMessage(id)?.text}</p>;
}

/** A host's conversation, in a scroll container of its own. */
export function Conversation(props: AttentionPillProps): ReactNode {
  const scroller = useRef<HTMLElement>(null);
  const frame = {
    height: 300,
    padding: 12,
    overflowY: 'auto',
    border: '1px solid var(--cs-border)',
    borderRadius: 8,
  } as const;
  return (
    <>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
      <section ref={scroller} tabIndex={0} aria-label="Conversation" style={frame}>
        {useTimeline().items.map(({ kind, id }) =>
          kind === 'call' ? <ToolCallCard key={id} callId={id} /> : <Said key={id} id={id} />,
        )}
      </section>
      <AttentionPill scroller={scroller} {...props} />
    </>
  );
}
