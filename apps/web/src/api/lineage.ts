import type { UseQueryOptions } from '@tanstack/react-query';
import type { ImpactReply, LineageReply } from '#core/api';
import type { LineageDirection } from '#core/catalog';
import { call } from './http.js';

export const WALK_LIMIT = 10_000;

interface Walk {
  readonly direction: LineageDirection;
  readonly column?: string;
  readonly depth?: number;
  readonly asOf?: string;
}

export function walkQuery(urn: string, walk: Walk): UseQueryOptions<LineageReply> {
  return {
    queryKey: ['lineage', urn, walk],
    queryFn: () => call('GET /api/v1/lineage/:urn', { ...walk, urn, limit: WALK_LIMIT, merge: true }),
  };
}

export function impactQuery(urn: string, walk: Walk): UseQueryOptions<ImpactReply> {
  return {
    queryKey: ['impact', urn, walk],
    queryFn: () => call('GET /api/v1/impact/:urn', { ...walk, urn, limit: WALK_LIMIT, displayNames: true }),
  };
}

/** The edges with one of the asset's columns at either end. */
export function columnEdgesQuery(urn: string, asOf: string | undefined): UseQueryOptions<Omit<LineageReply, 'nodes'>> {
  return {
    queryKey: ['column lineage', urn, asOf],
    queryFn: () => call('GET /api/v1/lineage/:urn/columns', { urn, asOf, merge: true }),
  };
}
