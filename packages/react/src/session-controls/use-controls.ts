'use client';
import type { Mode, Panic } from '@countersign/protocol';
import { useSessionState } from '../provider/hooks.ts';
import { useApprover } from '../provider/use-approver.ts';

export interface ModeOptions {
  /** With no provider: the mode, and the way to change it. */
  mode?: Mode;
  onModeChange?(mode: Mode): unknown;
}

export interface ModeControl {
  mode: Mode | undefined;
  /** Absent for someone who may only look. The server takes full access only with `confirmed`. */
  setMode?(mode: Mode, confirmed?: boolean): unknown;
  offline: boolean;
}

export function useMode({ mode, onModeChange }: ModeOptions = {}): ModeControl {
  const { request, offline } = useApprover();
  const known = useSessionState<Mode>('mode');
  return {
    mode: mode ?? known,
    setMode: onModeChange
      ? (next) => onModeChange(next)
      : request && ((next, confirmed) => request('mode.set', { mode: next, confirmed })),
    offline,
  };
}

export interface PanicOptions {
  /** With no provider: the stop that is in force or null, and the way to start or lift one. */
  panic?: Panic | null;
  onStoppedChange?(stopped: boolean): unknown;
}

export interface PanicControl {
  panic: Panic | undefined;
  /** Absent for someone who may only look. */
  setStopped?(stopped: boolean): unknown;
  offline: boolean;
}

export function usePanic({ panic, onStoppedChange }: PanicOptions = {}): PanicControl {
  const { request, offline } = useApprover();
  const known = useSessionState<Panic>('panic');
  return {
    panic: panic === undefined ? known : (panic ?? undefined),
    setStopped: onStoppedChange ?? (request && ((stopped) => request('panic.set', { stopped }))),
    offline,
  };
}
