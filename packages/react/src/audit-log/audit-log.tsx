'use client';
import { forwardRef } from 'react';
import { classNames, type Part, type PartProps } from '../primitives/parts.ts';
import { Filters } from './filters.tsx';
import { Empty, Export, Failure, Newer, Older, PageNumber, Rows } from './parts.tsx';
import { type AuditOptions, Root } from './root.tsx';
import { Row } from './row.tsx';

export type AuditLogProps = PartProps<'div', AuditOptions>;

const Styled: Part<'div', AuditOptions> = /* @__PURE__ */ forwardRef(function AuditLog(props, ref) {
  return (
    <Root {...props} className={classNames('cs cs-audit', props.className)} ref={ref}>
      <Filters className="cs-audit-filters" />
      <Rows className="cs-surface cs-audit-rows" />
      <Empty className="cs-surface cs-audit-empty" />
      <Failure />
      <div className="cs-audit-footer">
        <div>
          <Export format="csv" className="cs-button" data-variant="ghost" data-size="small" />
          <Export format="jsonl" className="cs-button" data-variant="ghost" data-size="small" />
        </div>
        <div>
          <PageNumber />
          <Newer className="cs-button" data-size="small" />
          <Older className="cs-button" data-size="small" />
        </div>
      </div>
    </Root>
  );
});

const parts = { Root, Filters, Rows, Row, Empty, Failure, Newer, Older, PageNumber, Export };

/**
 * Every decision and every change of a rule or mode, with filters, pages and export.
 *
 * @example
 * <AuditLog defaultFilter={{ verdict: 'deny' }} />
 * <AuditLog page={page} onQueryChange={load} />   // no server
 */
export const AuditLog: typeof Styled & typeof parts = /* @__PURE__ */ Object.assign(Styled, parts);
