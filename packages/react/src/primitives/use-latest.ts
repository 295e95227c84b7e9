'use client';
import { useInsertionEffect, useRef } from 'react';

/** The value of the last render, for a listener that should not be set up again when it changes. */
export function useLatest<Value>(value: Value): { readonly current: Value } {
  const latest = useRef(value);
  useInsertionEffect(() => {
    latest.current = value;
  });
  return latest;
}
