import { useQuery } from '@tanstack/react-query';
import DataLoader from 'dataloader';
import type { ReactNode } from 'react';
import { entityTypeOf } from '#base/urn';
import { useAsOf } from '../address.js';
import { call } from '../api/http.js';

/** Its URNs must fit the request's address. */
const NODES_PER_SEARCH = 20;

function troubleOf(
  type: string,
  condition: string,
  label: string,
): [string, { label: string; loader: DataLoader<string, boolean> }] {
  const areTroubled = async (urns: readonly string[]): Promise<boolean[]> => {
    const filter = [condition, ...urns.map((urn) => `urn:${urn}`)];
    const { results } = await call('GET /api/v1/search', {
      type,
      filter,
      merge: true,
      facets: 'none',
      limit: urns.length,
    });
    const found = new Set(results.flatMap(({ urn, names }) => names ?? urn));
    return urns.map((urn) => found.has(urn));
  };
  const options = {
    cache: false,
    maxBatchSize: NODES_PER_SEARCH,
    batchScheduleFn: (run: () => void) => setTimeout(run),
  };
  return [type, { label, loader: new DataLoader(areTroubled, options) }];
}

const TROUBLES = new Map([
  troubleOf('dataJob', 'lastRunState:FAILED', 'Last run failed'),
  troubleOf('dataset', 'hasFailingAssertions:true', 'Assertions failing'),
]);

/** The index knows only the present, so a past graph has no marks. */
export function TroubleMark({ urn }: { urn: string }): ReactNode {
  const isPast = useAsOf() !== undefined;
  const trouble = isPast ? undefined : TROUBLES.get(entityTypeOf(urn));
  const { data } = useQuery({
    queryKey: ['trouble', urn],
    queryFn: () => trouble?.loader.load(urn),
    enabled: !!trouble,
  });
  return trouble && data && <span className="badge danger trouble">{trouble.label}</span>;
}
