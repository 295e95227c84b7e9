import { ToolCallCard, useTimeline } from '@countersign/react';
import type { ReactNode } from 'react';

/** Each call is an approval card while it waits, and then a line that says how it ended. */
export function Refunds(): ReactNode {
  const { items } = useTimeline();
  return (
    <section>
      <h2>Requests</h2>
      {items.length === 0 && <p className="muted">No refund has been asked for.</p>}
      {items.toReversed().map(({ id }) => (
        <ToolCallCard key={id} callId={id} />
      ))}
    </section>
  );
}
