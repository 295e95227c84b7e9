'use client';
import type { AuditRow, Rule } from '@countersign/protocol';
import { type ReactNode, useState } from 'react';
import { type Part, part } from '../primitives/parts.ts';
import { RichText } from '../primitives/rich-text.tsx';
import { VisibleText } from '../primitives/visible-text.tsx';
import { useConnection } from '../provider/hooks.ts';
import { RuleText } from '../rules/rule-text.tsx';
import { useLocale } from '../strings/strings.tsx';
import { type Audit, useAuditLog } from './root.tsx';
import { auditLogStrings } from './strings.ts';

const tones: Record<string, string | undefined> = {
  allow: 'success',
  ask: 'warning',
  deny: 'danger',
  failed: 'danger',
  'timed-out': 'danger',
  unknown: 'warning',
  rule: 'accent',
  mode: 'accent',
  setting: 'accent',
  rewind: 'accent',
};

function outcomeText(outcome: string, t: Audit['t']): string {
  const key = `auditLog.outcome.${outcome}`;
  return key in auditLogStrings ? t(key as keyof typeof auditLogStrings) : outcome;
}

/** The one word that says what a row records, and its tone. */
function headline({ kind, verdict, outcome }: AuditRow, t: Audit['t']): [text: string, tone?: string] {
  if (kind === 'decision' && verdict) return [t(`auditLog.verdict.${verdict}`), tones[verdict]];
  // A rewind has a row for its start and one for its end, which only their outcomes tell apart.
  if (outcome && (kind === 'outcome' || (kind === 'rewind' && outcome !== 'done')))
    return [outcomeText(outcome, t), tones[outcome]];
  return [t(`auditLog.kind.${kind}`), tones[kind]];
}

function RuleLine({ rule }: { rule: Rule }): ReactNode {
  const { t } = useAuditLog();
  return (
    <RichText
      fill={(holes) => t(`auditLog.rule.${rule.action}`, holes)}
      values={{ what: <RuleText rule={rule} /> }}
    />
  );
}

function Details({ row }: { row: AuditRow }): ReactNode {
  const { t } = useAuditLog();
  const locale = useLocale();
  const prose = (text?: string): ReactNode =>
    text && (
      <bdi>
        <VisibleText text={text} multiline />
      </bdi>
    );
  const code = (text?: string): ReactNode =>
    text && (
      <code dir="ltr">
        <VisibleText text={text} />
      </code>
    );
  const facts = {
    time: new Date(row.time).toLocaleString(locale, { dateStyle: 'medium', timeStyle: 'long' }),
    tool: code(row.tool),
    verdict: row.verdict && t(`auditLog.verdict.${row.verdict}`),
    wouldHaveBeen: row.wouldHaveBeen && t(`auditLog.verdict.${row.wouldHaveBeen}`),
    by: prose(row.by),
    rule: row.rule && <RuleLine rule={row.rule} />,
    reason: prose(row.reason),
    outcome: row.outcome && prose(outcomeText(row.outcome, t)),
    callId: code(row.callId),
    digest: code(row.digest),
    hash: code(row.hash),
  };
  return (
    <dl>
      {(Object.keys(facts) as (keyof typeof facts)[]).map(
        (name) =>
          facts[name] && (
            <div key={name}>
              <dt>{t(`auditLog.${name}`, { seq: row.seq })}</dt>
              <dd>{facts[name]}</dd>
            </div>
          ),
      )}
    </dl>
  );
}

function Decider({ row: { by, kind, rule, wouldHaveBeen } }: { row: AuditRow }): ReactNode {
  const { t } = useAuditLog();
  const { principal } = useConnection();
  if (by) return by === principal?.id ? t('auditLog.you') : <VisibleText text={by} />;
  if (kind !== 'decision') return null;
  if (rule) return t('auditLog.byRule');
  return t(wouldHaveBeen === 'ask' ? 'auditLog.byFullAccess' : 'auditLog.byPolicy');
}

/** One line, which opens to all that was recorded. */
export const Row: Part<'li', { row: AuditRow }> = /* @__PURE__ */ part<'li', { row: AuditRow }>(
  'li',
  'row',
  function useRow({ row, ...props }) {
    const { t } = useAuditLog();
    const locale = useLocale();
    const [open, setOpen] = useState(false);
    const [text, tone] = headline(row, t);
    const time = new Date(row.time);
    const today = time.toDateString() === new Date().toDateString();
    const format: Intl.DateTimeFormatOptions = today ? { timeStyle: 'medium' } : { dateStyle: 'medium' };
    const children = (
      <details onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
        <summary>
          {/* A server's clock and zone are not the reader's. */}
          <time dateTime={time.toISOString()} suppressHydrationWarning>
            {time.toLocaleString(locale, format)}
          </time>
          <span className="cs-chip" data-tone={tone}>
            <VisibleText text={text} />
          </span>
          <bdi>
            <VisibleText text={row.summary} />
            {row.kind === 'rule' && row.rule && (
              <span className="cs-muted">
                {' · '}
                <RuleLine rule={row.rule} />
              </span>
            )}
          </bdi>
          <small>
            <Decider row={row} />
          </small>
        </summary>
        {open && <Details row={row} />}
      </details>
    );
    return { 'data-kind': row.kind, 'data-verdict': row.verdict, children, ...props };
  },
);
