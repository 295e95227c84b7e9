'use client';
import { type MouseEvent, useId, useState } from 'react';
import { composeHandlers, type PartProps } from './parts.ts';

export interface DisclosureOptions {
  open?: boolean;
  defaultOpen?: boolean;
  onOpenChange?(open: boolean): void;
}

export interface Disclosure {
  open: boolean;
  setOpen(open: boolean): void;
  contentId: string;
}

/** Open or closed, controlled or not. `defaultOpen` decides until a person has chosen. */
export function useDisclosure({ open, defaultOpen = false, onOpenChange }: DisclosureOptions): Disclosure {
  const [chosen, setChosen] = useState<boolean>();
  return {
    open: open ?? chosen ?? defaultOpen,
    setOpen(next) {
      setChosen(next);
      onOpenChange?.(next);
    },
    contentId: useId(),
  };
}

export function triggerProps(
  { open, setOpen, contentId }: Disclosure,
  props: PartProps<'button'>,
): PartProps<'button'> {
  return {
    type: 'button',
    'aria-expanded': open,
    'aria-controls': open ? contentId : undefined,
    ...props,
    onClick: composeHandlers<MouseEvent<HTMLButtonElement>>(props.onClick, () => setOpen(!open)),
  };
}
