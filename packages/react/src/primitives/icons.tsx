import type { ReactNode } from 'react';
import { classNames } from './parts.ts';

/** A decorative 16 px line icon. Each path is a constant of its own, so that a page carries only those it uses. */
export function Icon({ path, className }: { path: string; className?: string }): ReactNode {
  return (
    <svg
      className={classNames('cs-icon', className)}
      viewBox="0 0 16 16"
      width="16"
      height="16"
      fill="none"
      stroke="currentColor"
      aria-hidden="true"
    >
      <path d={path} />
    </svg>
  );
}

export const alertIcon = 'M8 2.2 14.3 13.3H1.7zM8 6.5v3M8 11.4v.1';
export const arrowDownIcon = 'M8 3v10M4 9l4 4 4-4';
export const arrowUpIcon = 'M8 13V3M4 7l4-4 4 4';
export const banIcon = 'M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2M3.8 3.8l8.4 8.4';
export const checkIcon = 'm3.5 8.5 3 3 6-7';
export const chevronDownIcon = 'm4.5 6.5 3.5 3.5 3.5-3.5';
export const chevronRightIcon = 'm6.5 4.5 3.5 3.5-3.5 3.5';
export const clockIcon = 'M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2M8 5v3l2 1.5';
export const closeIcon = 'm4 4 8 8M12 4l-8 8';
export const copyIcon = 'M5.5 5.5h8v8h-8zM3.5 10.5h-1v-8h8v1';
export const databaseIcon = 'M3 4c0-2.5 10-2.5 10 0S3 6.5 3 4v8c0 2.5 10 2.5 10 0V4M3 8c0 2.5 10 2.5 10 0';
export const downloadIcon = 'M8 2.5v8M5 7.5l3 3 3-3M3 13.5h10';
export const expandIcon = 'M9.5 2.5h4v4M13.5 2.5l-4 4M6.5 13.5h-4v-4M2.5 13.5l4-4';
export const fileIcon = 'M3.5 2h5.5l3.5 3.5V14h-9zM9 2v3.5h3.5';
export const globeIcon = 'M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2M2 8h12M8 2c-3.3 3-3.3 9 0 12 3.3-3 3.3-9 0-12';
export const infoIcon = 'M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2M8 7.5V11M8 5.2v.1';
export const listIcon = 'M6 4h7.5M6 8h7.5M6 12h7.5M2.7 4h.1M2.7 8h.1M2.7 12h.1';
export const pencilIcon = 'm10.7 2.5 2.8 2.8-7.7 7.7-3.3.5.5-3.3zM9 4.2 11.8 7';
export const screenIcon = 'M2 3h12v8H2zM5.5 13.5h5M8 11v2.5';
export const shieldIcon = 'M8 2 3 3.8V8c0 3 2 5 5 6 3-1 5-3 5-6V3.8z';
export const spinnerIcon = 'M8 2.5A5.5 5.5 0 1 1 2.5 8';
export const stopIcon = 'M5.5 2h5L14 5.5v5L10.5 14h-5L2 10.5v-5zM5.5 8h5';
export const terminalIcon = 'm3 4.5 3.5 3.5L3 11.5M8.5 12H13';
export const toolIcon = 'M8 2l5.3 3v6L8 14l-5.3-3V5zM2.7 5 8 8l5.3-3M8 8v6';
export const trashIcon = 'M2.5 4.5h11M6 4.5v-2h4v2M4 4.5l.6 9h6.8l.6-9';
