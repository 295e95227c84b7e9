'use client';
import { type ReactNode, useState } from 'react';
import { onDemand } from './on-demand.tsx';

export interface DialogProps {
  open: boolean;
  /** Its accessible name, and its heading unless it is `bare`. */
  title: string;
  /** Called for Esc, a click outside, the close button and the attention pill. Without it, none of them closes it. */
  onClose?(): void;
  size?: 'small' | 'medium' | 'full';
  /** No heading and no close button: the children are the whole dialog. */
  bare?: boolean;
  /** Controls beside the heading. */
  actions?: ReactNode;
  role?: 'dialog' | 'alertdialog';
  /** Moves focus as it opens. By default the dialog itself takes it. Tab always brings it in. */
  onOpen?(dialog: HTMLElement): void;
  className?: string;
  children?: ReactNode;
}

const DialogLayer = /* @__PURE__ */ onDemand(async () => (await import('./dialog-layer.tsx')).DialogLayer);

/** A modal dialog over the window. Radix loads when one first opens. */
export function Dialog(props: DialogProps): ReactNode {
  // Marks the dialog's place in the page, from which the layer takes its root, theme and direction.
  const [anchor, setAnchor] = useState<HTMLElement | null>(null);
  if (!props.open) return null;
  return (
    <>
      <span hidden ref={setAnchor} />
      {anchor && <DialogLayer {...props} anchor={anchor} />}
    </>
  );
}
