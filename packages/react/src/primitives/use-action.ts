'use client';
import { useCallback, useRef, useState } from 'react';
import { messageOf } from '../client/request-error.ts';

export interface Action {
  /** Resolves to whether the work succeeded. While one is under way, another does nothing. */
  run(work: () => unknown): Promise<boolean>;
  busy: boolean;
  /** Why the last one failed. */
  error: string | undefined;
}

/** The state of a button that does something slow which may fail. */
export function useAction(): Action {
  const [state, setState] = useState<{ busy?: boolean; error?: string }>({});
  const running = useRef(false);
  const run = useCallback(async (work: () => unknown) => {
    if (running.current) return false;
    running.current = true;
    setState({ busy: true });
    try {
      await work();
      setState({});
      return true;
    } catch (error) {
      setState({ error: messageOf(error) });
      return false;
    } finally {
      running.current = false;
    }
  }, []);
  return { run, busy: !!state.busy, error: state.error };
}
