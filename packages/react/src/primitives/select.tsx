import type { ReactNode } from 'react';

export interface SelectProps<Value extends string> {
  label: string;
  value: Value;
  options: readonly Value[];
  textOf(value: NoInfer<Value>): string;
  onChange(value: NoInfer<Value>): void;
}

export function Select<Value extends string>({
  label,
  value,
  options,
  textOf,
  onChange,
}: SelectProps<Value>): ReactNode {
  return (
    <select
      className="cs-field"
      aria-label={label}
      value={value}
      onChange={({ target }) => onChange(target.value as Value)}
    >
      {options.map((option) => (
        <option key={option} value={option}>
          {textOf(option)}
        </option>
      ))}
    </select>
  );
}
