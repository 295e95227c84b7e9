import { useState } from 'react';

export interface Attempt {
  /** Resolves to whether the work went through. */
  attempt(work: () => Promise<unknown>): Promise<boolean>;
  busy: boolean;
  error: string | undefined;
}

export function useAttempt(): Attempt {
  const [state, setState] = useState<Omit<Attempt, 'attempt'>>({ busy: false, error: undefined });
  async function attempt(work: () => Promise<unknown>): Promise<boolean> {
    setState({ busy: true, error: undefined });
    try {
      await work();
      setState({ busy: false, error: undefined });
      return true;
    } catch (error) {
      setState({ busy: false, error: (error as Error).message });
      return false;
    }
  }
  return { ...state, attempt };
}
