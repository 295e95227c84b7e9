import type { Verdict } from '@countersign/protocol';
import type { ReactNode } from 'react';

const tones = { allow: 'success', ask: 'warning', deny: 'danger' };

export function VerdictChip({
  verdict,
  children,
}: {
  verdict: Verdict | undefined;
  children: string;
}): ReactNode {
  return (
    <span className="cs-chip" data-tone={verdict && tones[verdict]}>
      {children}
    </span>
  );
}
