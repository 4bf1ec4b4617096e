import { useQuery } from '@tanstack/react-query';
import { useMemo } from 'react';
import { columnName, columnNamer } from '#base/columns';
import { partsOf } from '#base/urn';
import { useAddress, useAsOf } from '../address.js';
import { columnEdgesQuery } from '../api/lineage.js';
import type { EntityView } from '../registry/entity-view.js';

interface Columns {
  /** Those of the schema, those that only lineage names, and the chosen one. */
  readonly names: readonly string[];
  readonly chosen?: string;
  readonly truncated?: boolean;
  readonly error: Error | null;
}

/** The columns that can be followed, by their plain names, and the one that the address asks for in any spelling. */
export function useColumns(entity: EntityView): Columns {
  const { data, error } = useQuery(columnEdgesQuery(entity.urn, useAsOf()));
  const asked = useAddress().get('column');
  const columns = useMemo(() => {
    const own = new Set([entity.urn, ...(entity.names ?? [])]);
    const ends = new Set(data?.edges.flatMap(({ upstream, downstream }) => [upstream, downstream]));
    const linked = [...ends].map(partsOf).flatMap(([parent = '', path = '']) => (own.has(parent) ? [path] : []));
    const declared = entity.columns?.map(({ fieldPath }) => fieldPath) ?? [];
    const declaredName = columnNamer([declared]);
    const nameOf = (path: string): string => declaredName(path) ?? columnName(path);
    const names = [...new Set([...declared, ...linked, ...(asked ? [asked] : [])].map(nameOf))].sort();
    return { names, chosen: asked && nameOf(asked) };
  }, [entity, data, asked]);
  return { ...columns, truncated: data?.truncated, error };
}
