'use client';
import type { AuditFilter, AuditPage } from '@countersign/protocol';
import { forwardRef, useEffect, useState } from 'react';
import type { Client } from '../client/client.ts';
import { download } from '../primitives/download.ts';
import { createPartContext, type Part, type PartProps } from '../primitives/parts.ts';
import { useAction } from '../primitives/use-action.ts';
import { useConnection } from '../provider/hooks.ts';
import { useOptionalClient } from '../provider/provider.tsx';
import { useQuery } from '../provider/use-query.ts';
import { type Translate, useStrings } from '../strings/strings.tsx';
import { auditLogStrings } from './strings.ts';

/** How long typing must pause before the log is searched, in milliseconds. */
const typingPause = 150;

export type AuditQuery = Omit<AuditFilter, 'sessionId' | 'workspace'>;
export type AuditLogFilter = Omit<AuditQuery, 'before' | 'limit'>;
export type AuditFormat = 'jsonl' | 'csv';

export interface AuditOptions {
  defaultFilter?: AuditLogFilter;
  pageSize?: number;
  /** With no provider: the rows for the last query, newest first. */
  page?: AuditPage;
  /** Called when the person filters or turns the page. */
  onQueryChange?(query: AuditQuery): void;
  /** Stands in for the download of every row that matches. */
  onExport?(format: AuditFormat, filter: AuditLogFilter): unknown;
}

export interface Audit {
  page: AuditPage | undefined;
  loading: boolean;
  filter: AuditLogFilter;
  /** Empty values are dropped. It goes back to the first page. */
  setFilter(filter: AuditLogFilter): void;
  pageNumber: number;
  /** Each is absent when it cannot be done. */
  newer?(): void;
  older?(): void;
  exportAs?(format: AuditFormat): void;
  busy: boolean;
  error?: string;
  t: Translate<typeof auditLogStrings>;
}

const context = /* @__PURE__ */ createPartContext<Audit>('AuditLog.Root');

/** The state of the nearest `AuditLog.Root`, for parts of a host's own. */
export function useAuditLog(): Audit {
  return context.use();
}

async function exportAll(client: Client, format: AuditFormat, filter: AuditLogFilter): Promise<void> {
  const pages: Blob[] = [];
  let before: number | undefined;
  do {
    const { text, next } = await client.request('audit.export', { ...filter, format, before });
    pages.push(new Blob([text]));
    before = next;
  } while (before !== undefined);
  download(`audit-${client.sessionId}.${format}`, pages);
}

export const Root: Part<'div', AuditOptions> = /* @__PURE__ */ forwardRef(function Root(
  props: PartProps<'div', AuditOptions>,
  ref,
) {
  const {
    defaultFilter = {},
    pageSize: limit = 50,
    page: given,
    onQueryChange,
    onExport,
    ...element
  } = props;
  const client = useOptionalClient();
  const offline = useConnection().status !== 'open';
  const action = useAction();
  /** `cursors` holds the `before` of each page after the first. */
  const [view, setView] = useState({ filter: defaultFilter, cursors: [] as number[] });
  const [asked, setAsked] = useState(view);
  useEffect(() => {
    const timer = setTimeout(() => setAsked(view), view.filter === asked.filter ? 0 : typingPause);
    return () => clearTimeout(timer);
  }, [view, asked.filter]);

  const queryOf = ({ filter, cursors }: typeof view): AuditQuery => ({
    ...filter,
    before: cursors.at(-1),
    limit,
  });
  const query = useQuery('audit.list', queryOf(asked), {
    enabled: !given,
    // Rows are only ever added at the top.
    refreshOn: ({ type }) => type !== 'message' && asked.cursors.length === 0,
  });
  // The last rows stay until the next arrive, so the list does not blink.
  const [last, setLast] = useState<{ client?: Client; page?: AuditPage }>({});
  if (query.data && query.data !== last.page) setLast({ client, page: query.data });
  const page = given ?? query.data ?? (query.loading && last.client === client ? last.page : undefined);
  const loading = !given && (query.loading || asked !== view);

  const { filter, cursors } = view;
  function go(next: typeof view): void {
    setView(next);
    onQueryChange?.(queryOf(next));
  }
  const next = page?.next;
  const save = onExport ?? (client && ((format: AuditFormat) => exportAll(client, format, filter)));
  const value: Audit = {
    ...{ page, loading, filter, t: useStrings(auditLogStrings) },
    setFilter(wanted) {
      const kept = Object.entries(wanted).filter(([, one]) => one !== undefined && one !== '');
      go({ filter: Object.fromEntries(kept), cursors: [] });
    },
    pageNumber: cursors.length + 1,
    newer: cursors.length > 0 ? () => go({ filter, cursors: cursors.slice(0, -1) }) : undefined,
    older: next === undefined ? undefined : () => loading || go({ filter, cursors: [...cursors, next] }),
    exportAs: save && ((format) => action.run(() => save(format, filter))),
    busy: action.busy || (!onExport && offline),
    error: action.error ?? query.error?.message,
  };
  return (
    <context.Provider value={value}>
      <div data-cs-part="root" {...element} ref={ref} />
    </context.Provider>
  );
});
