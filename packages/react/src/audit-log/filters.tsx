'use client';
import type { AuditRow } from '@countersign/protocol';
import { type ReactNode, useId, useState } from 'react';
import { type Part, part } from '../primitives/parts.ts';
import { Select } from '../primitives/select.tsx';
import { useAuditLog } from './root.tsx';

const kinds: AuditRow['kind'][] = [
  'decision',
  'outcome',
  'late',
  'rule',
  'mode',
  'setting',
  'trial',
  'rewind',
];

/** The day that a time falls on where the reader is, as a date field wants it. */
function dayOf(time: number): string {
  return new Date(time - new Date(time).getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}

/** A name is matched whole, so the names on this page are offered. */
function NameField({ name }: { name: 'tool' | 'by' }): ReactNode {
  const { page, filter, setFilter, t } = useAuditLog();
  const list = useId();
  return (
    <label>
      {t(`auditLog.${name}`)}
      <input
        className="cs-field"
        list={list}
        spellCheck={false}
        autoCapitalize="off"
        value={filter[name] ?? ''}
        onChange={({ target }) => setFilter({ ...filter, [name]: target.value })}
      />
      <datalist id={list}>
        {[...new Set(page?.rows.flatMap((row) => row[name] ?? []))].map((known) => (
          <option key={known} value={known} />
        ))}
      </datalist>
    </label>
  );
}

function DayField({ name }: { name: 'since' | 'until' }): ReactNode {
  const { filter, setFilter, t } = useAuditLog();
  const time = filter[name];
  const clock = name === 'since' ? '00:00' : '23:59:59.999';
  return (
    <label>
      {t(`auditLog.${name}`)}
      <input
        type="date"
        className="cs-field"
        max="9999-12-31"
        value={time === undefined ? '' : dayOf(time)}
        onChange={({ target }) =>
          setFilter({ ...filter, [name]: target.value && Date.parse(`${target.value}T${clock}`) })
        }
      />
    </label>
  );
}

export const Filters: Part<'div'> = /* @__PURE__ */ part('div', 'filters', function useFilters(props) {
  const { filter, setFilter, t } = useAuditLog();
  const [more, setMore] = useState(['tool', 'by', 'since', 'until'].some((name) => name in filter));
  const children = (
    <>
      <div className="cs-form-row">
        <input
          type="search"
          className="cs-field"
          aria-label={t('auditLog.text')}
          placeholder={t('auditLog.text')}
          maxLength={1000}
          value={filter.text ?? ''}
          onChange={({ target }) => setFilter({ ...filter, text: target.value })}
        />
        <Select
          label={t('auditLog.verdict')}
          options={['', 'allow', 'deny']}
          textOf={(one) => t(one ? `auditLog.verdict.${one}` : 'auditLog.anyVerdict')}
          value={filter.verdict ?? ''}
          onChange={(verdict) => setFilter({ ...filter, verdict: verdict || undefined })}
        />
        <Select
          label={t('auditLog.kind')}
          options={['', ...kinds]}
          textOf={(one) => t(one ? `auditLog.kind.${one}` : 'auditLog.anyKind')}
          value={filter.kind ?? ''}
          onChange={(kind) => setFilter({ ...filter, kind: kind || undefined })}
        />
        <button type="button" className="cs-button" aria-expanded={more} onClick={() => setMore(!more)}>
          {t('auditLog.more')}
        </button>
      </div>
      {more && (
        <div className="cs-audit-more">
          <NameField name="tool" />
          <NameField name="by" />
          <DayField name="since" />
          <DayField name="until" />
        </div>
      )}
      {Object.keys(filter).length > 0 && (
        <button type="button" className="cs-link" onClick={() => setFilter({})}>
          {t('auditLog.clear')}
        </button>
      )}
    </>
  );
  return { role: 'search', 'aria-label': t('auditLog.filters'), children, ...props };
});
