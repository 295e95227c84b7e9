import type { SideEffect } from '@countersign/protocol';

export interface RunAction {
  kind: 'run';
  /** A Bash command line, or the words of one command. */
  command: string | string[];
  workdir?: string;
  background?: boolean;
  /** It asks the other program for the network, or to leave that program's own sandbox. */
  network?: boolean;
  unsandboxed?: boolean;
}

export type ChangeAction =
  | { kind: 'write'; path: string; content: string }
  | { kind: 'edit'; path: string; oldText: string; newText: string; everywhere?: boolean }
  /** An edit in a format that only the other program can apply. */
  | { kind: 'rewrite'; path: string; rewrite(text: string): string; moveTo?: string }
  | { kind: 'delete'; path: string };

/** Something that another program is about to do. Paths are absolute, or from the workspace. */
export type Action =
  | RunAction
  | ChangeAction
  /** `search` reads every file below the path. `touch` writes it in a way that cannot be shown. */
  | { kind: 'read' | 'search' | 'touch'; path: string }
  /** Learns the names that a glob matches. */
  | { kind: 'list'; path: string; pattern: string }
  | { kind: 'fetch'; url: string }
  /** Whatever the tool does, as one effect that is named after it. */
  | { kind: 'use'; sideEffect?: SideEffect }
  /** Only a person can allow the call, and only once. */
  | { kind: 'ask' };
