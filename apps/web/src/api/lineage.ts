import type { UseQueryOptions } from '@tanstack/react-query';
import type { LineageReply } from '#core/api';
import type { LineageDirection } from '#core/catalog';
import { call } from './http.js';

export const WALK_LIMIT = 10_000;

export function walkQuery(
  urn: string,
  params: { direction: LineageDirection; depth?: number; asOf?: string },
): UseQueryOptions<LineageReply> {
  return {
    queryKey: ['lineage', urn, params],
    queryFn: () => call('GET /api/v1/lineage/:urn', { ...params, urn, limit: WALK_LIMIT }),
  };
}

/** The edges with one of the entity's columns at either end. */
export function columnEdgesQuery(urn: string, asOf: string | undefined): UseQueryOptions<Omit<LineageReply, 'nodes'>> {
  return {
    queryKey: ['column lineage', urn, asOf],
    queryFn: () => call('GET /api/v1/lineage/:urn/columns', { urn, asOf }),
  };
}
