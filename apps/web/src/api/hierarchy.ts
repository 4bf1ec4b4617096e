import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import { entityTypeOf } from '#base/urn';
import { loopsIn } from '../vocabulary/loops.js';
import { fetchBatched, type EntityData } from './entities.js';
import { call } from './http.js';

/** Where a member of a hierarchy is defined, by entity type. */
export const DEFINITIONS: ReadonlyMap<string, { aspectName: string; parent: string }> = new Map([
  ['domain', { aspectName: 'domainProperties', parent: 'parentDomain' }],
  ['glossaryNode', { aspectName: 'glossaryNodeInfo', parent: 'parentNode' }],
  ['glossaryTerm', { aspectName: 'glossaryTermInfo', parent: 'parentNode' }],
]);

export const MAX_CHECKED = 10_000;

/** The members of a hierarchy that no walk down from its roots reaches. */
export interface Strays {
  /** In use, but never created, or removed. */
  readonly missing: readonly string[];
  readonly loops: readonly (readonly string[])[];
  /** Whether a field has more than `MAX_CHECKED` values. */
  readonly truncated: boolean;
}

/** `usedIn` are the search fields that refer to its members, the one for parents included. */
export function useStrays(usedIn: readonly string[]): UseQueryResult<Strays> {
  return useQuery({
    queryKey: ['strays', usedIn],
    queryFn: async () => {
      const { facets } = await call('GET /api/v1/search', {
        q: '*',
        // Without these two, a removed parent of live children would be left out of the facet.
        includeDeleted: true,
        filter: ['-removed:true'],
        facets: usedIn,
        facetLimit: MAX_CHECKED,
        limit: 0,
      });
      const used = new Set(facets.flatMap(({ values }) => values.map(({ value }) => value)));
      const members = await Promise.all([...used].filter((urn) => DEFINITIONS.has(entityTypeOf(urn))).map(standingOf));
      const present = members.filter(({ isPresent }) => isPresent);
      return {
        missing: members.filter(({ isPresent }) => !isPresent).map(({ urn }) => urn),
        loops: loopsIn(
          new Map(present.flatMap(({ urn, parent }) => (typeof parent === 'string' ? [[urn, parent]] : []))),
        ),
        truncated: facets.some(({ values }) => values.length === MAX_CHECKED),
      };
    },
  });
}

const ASPECTS = ['status', ...[...DEFINITIONS.values()].map(({ aspectName }) => aspectName)];

async function standingOf(urn: string): Promise<{ urn: string; isPresent: boolean; parent: unknown }> {
  const data = await fetchBatched(urn, ASPECTS);
  const { aspectName = '', parent = '' } = DEFINITIONS.get(entityTypeOf(urn)) ?? {};
  const isPresent = data?.exists === true && fieldOf(data, 'status', 'removed') !== true;
  return { urn, isPresent, parent: fieldOf(data, aspectName, parent) };
}

function fieldOf(data: EntityData | null, aspectName: string, field: string): unknown {
  return data?.aspects.find(({ name }) => name === aspectName)?.value[field];
}
