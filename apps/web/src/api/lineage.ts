import { queryOptions, type UseQueryOptions } from '@tanstack/react-query';
import type { LineageDirection } from '#core/catalog';
import { withQuery } from '../address.js';
import { get } from './http.js';

export interface LineageLink {
  readonly upstream: string;
  readonly downstream: string;
}

export interface Walk {
  readonly nodes: readonly { readonly urn: string; readonly distance: number }[];
  readonly edges: readonly LineageLink[];
  readonly truncated: boolean;
}

export const WALK_LIMIT = 10_000;

export function walkQuery(
  urn: string,
  params: { direction: LineageDirection; depth?: number; asOf?: string },
): UseQueryOptions<Walk, Error, Walk, string[]> {
  const path = withQuery(`/api/v1/lineage/${encodeURIComponent(urn)}`, { ...params, limit: WALK_LIMIT });
  return queryOptions({ queryKey: [path], queryFn: () => get<Walk>(path) });
}

/** Every edge with one of the entity's columns at either end. */
export function columnEdgesQuery(
  urn: string,
  asOf: string | undefined,
): UseQueryOptions<LineageLink[], Error, LineageLink[], string[]> {
  const path = withQuery(`/api/v1/lineage/${encodeURIComponent(urn)}/columns`, { asOf });
  return queryOptions({ queryKey: [path], queryFn: async () => (await get<{ edges: LineageLink[] }>(path)).edges });
}
