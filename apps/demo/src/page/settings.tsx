import type { FlowName } from '@countersign/react';
import { type ReactNode, useLayoutEffect } from 'react';
import { usePreference } from './use-preference.ts';

const flowNames = ['standard', 'simple', 'similar', 'escalating', 'scoped'] as const;
const themes = ['system', 'light', 'dark'] as const;

export const useFlow = (): [FlowName, (flow: FlowName) => void] => usePreference('flow', flowNames);

interface ChoiceProps<Value> {
  label: string;
  values: readonly Value[];
  value: Value;
  onChange(value: Value): void;
}

function Choice<Value extends string>({ label, values, value, onChange }: ChoiceProps<Value>): ReactNode {
  return (
    <label>
      {label}
      <select className="cs-field" value={value} onChange={(event) => onChange(event.target.value as Value)}>
        {values.map((name) => (
          <option key={name}>{name}</option>
        ))}
      </select>
    </label>
  );
}

export function Settings({ flow, onFlow }: { flow: FlowName; onFlow(flow: FlowName): void }): ReactNode {
  const [theme, setTheme] = usePreference('theme', themes);
  useLayoutEffect(() => {
    document.documentElement.dataset.csTheme = theme;
  }, [theme]);
  return (
    <div className="settings">
      <Choice label="Approval flow" values={flowNames} value={flow} onChange={onFlow} />
      <Choice label="Theme" values={themes} value={theme} onChange={setTheme} />
    </div>
  );
}
