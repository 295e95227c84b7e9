import type { Key } from './keys.ts';

export interface Point {
  x: number;
  y: number;
}

export interface Size {
  width: number;
  height: number;
}

export type Button = 'left' | 'middle' | 'right';

/** Points are pixels of a screenshot. Positive notches scroll down. */
export type Action =
  | { kind: 'move'; at: Point }
  | { kind: 'click'; at: Point; button: Button; times: number }
  | { kind: 'scroll'; at: Point; notches: number }
  | { kind: 'type'; text: string }
  | { kind: 'press'; keys: Key[] };

/** A screen with its pointer and keyboard. A signal never stops an action with a key or a button held down. */
export interface DesktopDriver {
  size(): Promise<Size>;
  capture(format: 'png' | 'jpeg'): Promise<Buffer>;
  perform(action: Action, signal: AbortSignal): Promise<void>;
}
