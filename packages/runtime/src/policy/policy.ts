import type { Because, Effect, Mode, Risk, SideEffect, Verdict } from '@countersign/protocol';
import type { RuleSet } from './rule-set.ts';

/** Everything that a verdict depends on besides the call. Paths are real and absolute. */
export interface Policy {
  ruleSets: readonly RuleSet[];
  mode: Mode;
  unattended: boolean;
  workspace: string;
  dataDir: string;
  writableRoots: readonly string[];
  outsideReads: Verdict;
}

/** A call, as policy sees it. */
export interface Subject {
  tool: { name: string; sideEffect: SideEffect; fingerprint?: string };
  effects: readonly Effect[];
}

export interface Judgement {
  verdict: Verdict;
  because: Because;
  /** The verdict on each effect, in order. */
  verdicts: Verdict[];
  /** Under full access, the verdict without it. */
  wouldHaveBeen?: Verdict;
  /** Every effect only looks or is a read-only command, and no command names a secret. */
  readOnly: boolean;
  risk: Risk;
}
