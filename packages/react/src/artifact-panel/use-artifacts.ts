'use client';
import type { Artifact } from '@countersign/protocol';
import { type Query, useQuery } from '../provider/use-query.ts';

/** The artifacts that the session has made or updated, kept up to date. */
export function useArtifacts(enabled = true): Query<Artifact[]> {
  return useQuery(
    'artifacts.list',
    {},
    { enabled, refreshOn: (event) => event.type === 'state' && event.key.startsWith('artifact:') },
  );
}
