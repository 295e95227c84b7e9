'use client';
import type { Rule } from '@countersign/protocol';
import { type ReactNode, useId, useState } from 'react';
import { visibleString } from '../../primitives/visible-text.tsx';
import { RuleText } from '../../rules/rule-text.tsx';
import { useStrings } from '../../strings/strings.tsx';
import { type Step, useApprovalCard } from '../card-state.ts';
import { approvalCardStrings } from '../card-strings.ts';
import { isNarrowable } from '../choices.tsx';
import { StepFrame } from './step-frame.tsx';
import { approvalStepStrings } from './step-strings.ts';

interface Row {
  offered: Rule;
  rule: Rule;
  kept: boolean;
}

/** The pattern that can be typed over. A field would hide invisible characters, so such a one is only kept or left out. */
function patternKey({ command, path }: Rule): 'command' | 'path' | undefined {
  const pattern = command ?? path;
  if (typeof pattern !== 'string' || visibleString(pattern) !== pattern) return undefined;
  return command ? 'command' : 'path';
}

function RuleRow({ row, onChange }: { row: Row; onChange(row: Row): void }): ReactNode {
  const t = useStrings(approvalStepStrings);
  const id = useId();
  const { offered, rule, kept } = row;
  const key = patternKey(offered);
  return (
    <li>
      <label id={id}>
        <input
          type="checkbox"
          checked={kept}
          onChange={(event) => onChange({ ...row, kept: event.target.checked })}
        />
        <span>
          {key && !offered.effect ? (
            t(`approvalCard.${offered.access ?? key}Pattern`)
          ) : (
            <RuleText rule={offered} />
          )}
        </span>
      </label>
      {key && (
        <input
          type="text"
          className="cs-field cs-mono"
          dir="ltr"
          spellCheck={false}
          autoCapitalize="off"
          aria-labelledby={id}
          aria-invalid={!rule[key]}
          disabled={!kept}
          value={rule[key]}
          onChange={(event) => onChange({ ...row, rule: { ...rule, [key]: event.target.value } })}
        />
      )}
    </li>
  );
}

/** The runtime checks that what comes out is no wider than what it offered. */
export function NarrowStep({ offer: first }: Step): ReactNode {
  const t = useStrings(approvalStepStrings);
  const card = useStrings(approvalCardStrings);
  const scopes = useApprovalCard().offers.filter(isNarrowable);
  const [offer, setOffer] = useState(first);
  const [rows, setRows] = useState(() =>
    (first.rules ?? []).map((rule): Row => ({ offered: rule, rule, kept: true })),
  );
  const rules = rows.filter(({ kept }) => kept).map(({ rule }) => rule);
  const valid = rules.length > 0 && rules.every(({ command, path }) => command !== '' && path !== '');
  return (
    <StepFrame
      title={t('approvalCard.narrowTitle')}
      offer={offer}
      more={valid ? { rules } : undefined}
      submit={t('approvalCard.allowAndRemember')}
      aside={
        <select
          className="cs-field"
          aria-label={t('approvalCard.scope')}
          value={offer.id}
          onChange={(event) => setOffer(scopes[event.target.selectedIndex] ?? first)}
        >
          {scopes.map(({ id, remember }) => (
            <option key={id} value={id}>
              {remember && card(`approvalCard.scope.${remember.scope}`)}
            </option>
          ))}
        </select>
      }
    >
      <p className="cs-muted">{t('approvalCard.narrowHint')}</p>
      <ul className="cs-approval-narrow">
        {rows.map((row, index) => (
          <RuleRow
            key={JSON.stringify(row.offered)}
            row={row}
            onChange={(changed) => setRows(rows.with(index, changed))}
          />
        ))}
      </ul>
    </StepFrame>
  );
}
