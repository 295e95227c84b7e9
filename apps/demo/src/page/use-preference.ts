import { useState } from 'react';

/** One of some values, remembered by the browser. */
export function usePreference<Value extends string>(
  key: string,
  values: readonly [Value, ...Value[]],
): [Value, (value: Value) => void] {
  const [value, setValue] = useState(
    () => values.find((known) => known === localStorage.getItem(key)) ?? values[0],
  );
  function choose(chosen: Value): void {
    localStorage.setItem(key, chosen);
    setValue(chosen);
  }
  return [value, choose];
}
