'use client';
import type { Table } from '@countersign/protocol';
import type { ReactNode } from 'react';
import { Batched } from '../../primitives/batched.tsx';
import { LongText } from '../../primitives/long-text.tsx';
import { VisibleText } from '../../primitives/visible-text.tsx';
import { useToolCall } from '../root.tsx';
import { dataOf, ResultBox } from './result-box.tsx';

function Cell({ value }: { value: unknown }): ReactNode {
  if (value === null || value === undefined) return <td data-type="null">NULL</td>;
  return (
    <td data-type={typeof value}>
      <LongText text={typeof value === 'string' ? value : JSON.stringify(value)} prose />
    </td>
  );
}

export function TableResult({ columns, rows }: Pick<Table, 'columns' | 'rows'>): ReactNode {
  const { call, t } = useToolCall();
  const { changes } = dataOf(call);
  const total =
    typeof changes === 'number'
      ? t('toolCallCard.changes', { count: changes })
      : t('toolCallCard.rows', { count: rows.length });
  const typeOf = (column: number): string => typeof rows.find((row) => row[column] !== null)?.[column];
  return (
    <ResultBox total={total} empty={rows.length === 0}>
      <Batched items={rows}>
        {(shown) => (
          <table className="cs-call-table">
            <thead>
              <tr>
                {columns.map((name, column) => (
                  // biome-ignore lint/suspicious/noArrayIndexKey: names may repeat
                  <th key={column} scope="col" data-type={typeOf(column)}>
                    <VisibleText text={String(name)} />
                  </th>
                ))}
              </tr>
            </thead>
            <tbody>
              {shown.map((row, index) => (
                // biome-ignore lint/suspicious/noArrayIndexKey: a row has no identity but its place
                <tr key={index}>
                  {columns.map((_, column) => (
                    // biome-ignore lint/suspicious/noArrayIndexKey: names may repeat
                    <Cell key={column} value={row[column]} />
                  ))}
                </tr>
              ))}
            </tbody>
          </table>
        )}
      </Batched>
    </ResultBox>
  );
}
