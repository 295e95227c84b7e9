/** The source of the page that the script builds, before and after its revision. */
export function tipPage({ split }: { split: boolean }): string {
  const revised = (text: string): string => (split ? text : '');
  return `import { useState } from 'react';

const money = (amount: number) => amount.toLocaleString('en-US', { style: 'currency', currency: 'USD' });

export default function TipCalculator() {
  const [bill, setBill] = useState(84);
  const [tip, setTip] = useState(15);${revised('\n  const [people, setPeople] = useState(2);')}
  const total = bill * (1 + tip / 100);
  return (
    <main>
      <style>{css}</style>
      <h1>Tip calculator</h1>
      <label>
        Bill <b>{money(bill)}</b>
        <input type="range" min={5} max={300} value={bill} onChange={(event) => setBill(+event.target.value)} />
      </label>
      <div role="group" aria-label="Tip">
        {[10, 15, 20, 25].map((percent) => (
          <button key={percent} aria-pressed={percent === tip} onClick={() => setTip(percent)}>
            {percent}%
          </button>
        ))}
      </div>${revised(`
      <label>
        People <b>{people}</b>
        <input type="range" min={1} max={8} value={people} onChange={(event) => setPeople(+event.target.value)} />
      </label>`)}
      <output>
        <p>Total <b>{money(total)}</b></p>${revised('\n        <p>Each pays <b>{money(total / people)}</b></p>')}
      </output>
    </main>
  );
}

const css = \`
  main { max-width: 320px; margin: 32px auto; padding: 0 16px; display: grid; gap: 20px; font: 15px system-ui, sans-serif; color: #1b1d22; }
  h1, p { margin: 0; }
  h1 { font-size: 22px; }
  label, p { display: flex; flex-wrap: wrap; gap: 8px; justify-content: space-between; align-items: baseline; }
  input { width: 100%; margin: 0; accent-color: #0f766e; }
  [role=group] { display: flex; gap: 8px; }
  button { flex: 1; padding: 10px 0; border: 1px solid #cfd4dc; border-radius: 8px; background: white; font: inherit; cursor: pointer; }
  [aria-pressed=true] { border-color: #0f766e; background: #0f766e; color: white; }
  output { display: grid; gap: 8px; padding: 16px; border-radius: 12px; background: #ecfaf7; }
  output b { font-size: 24px; color: #0f766e; }
\`;
`;
}
