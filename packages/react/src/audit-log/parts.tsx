'use client';
import { downloadIcon, Icon } from '../primitives/icons.tsx';
import { ErrorNote } from '../primitives/note.tsx';
import { composeHandlers, type Part, type PartProps, part } from '../primitives/parts.ts';
import { type AuditFormat, useAuditLog } from './root.tsx';
import { Row } from './row.tsx';

/** The rows of this page, newest first. */
export const Rows: Part<'ol'> = /* @__PURE__ */ part('ol', 'rows', function useRows(props) {
  const { page, loading, t } = useAuditLog();
  if (!page?.rows.length) return null;
  const children = page.rows.map((row) => <Row key={row.seq} row={row} />);
  return { 'aria-label': t('auditLog.title'), 'aria-busy': loading, children, ...props };
});

/** Why there are no rows. */
export const Empty: Part<'p'> = /* @__PURE__ */ part('p', 'empty', function useEmpty(props) {
  const { page, loading, filter, t } = useAuditLog();
  if (page ? page.rows.length > 0 : !loading) return null;
  const reason = loading ? 'loading' : Object.keys(filter).length > 0 ? 'noMatches' : 'empty';
  return { role: 'status', children: t(`auditLog.${reason}`), ...props };
});

export const Failure: Part<'div'> = /* @__PURE__ */ part('div', 'failure', function useFailure(props) {
  const { error } = useAuditLog();
  return error ? { children: <ErrorNote message={error} />, ...props } : null;
});

function useTurnProps(name: 'newer' | 'older', props: PartProps<'button'>): PartProps<'button'> | null {
  const audit = useAuditLog();
  const turn = audit[name];
  if (!audit.newer && !audit.older) return null;
  // Not `disabled`, which would drop the focus of someone who has just reached the last page.
  const onClick = composeHandlers(props.onClick, () => turn?.());
  return { type: 'button', 'aria-disabled': !turn, children: audit.t(`auditLog.${name}`), ...props, onClick };
}

export const Newer: Part<'button'> = /* @__PURE__ */ part('button', 'newer', function useNewer(props) {
  return useTurnProps('newer', props);
});

export const Older: Part<'button'> = /* @__PURE__ */ part('button', 'older', function useOlder(props) {
  return useTurnProps('older', props);
});

export const PageNumber: Part<'span'> = /* @__PURE__ */ part(
  'span',
  'page-number',
  function usePageNumber(props) {
    const { newer, older, pageNumber: number, t } = useAuditLog();
    return newer || older ? { role: 'status', children: t('auditLog.page', { number }), ...props } : null;
  },
);

/** Downloads every row that matches the filters, not only this page. */
export const Export: Part<'button', { format: AuditFormat }> = /* @__PURE__ */ part<
  'button',
  { format: AuditFormat }
>('button', 'export', function useExport({ format, ...props }) {
  const { exportAs, busy, page, t } = useAuditLog();
  if (!exportAs) return null;
  const children = (
    <>
      <Icon path={downloadIcon} />
      {t(`auditLog.export.${format}`)}
    </>
  );
  const onClick = composeHandlers(props.onClick, () => exportAs(format));
  return { type: 'button', disabled: busy || !page?.rows.length, children, ...props, onClick };
});
