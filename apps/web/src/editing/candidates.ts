import { queryOptions, type UseQueryOptions } from '@tanstack/react-query';
import { entityTypeOf, parseUrn } from '#base/urn';
import type { EntitySummary } from '#core/api';
import { fetchBatched } from '../api/entities.js';
import { call } from '../api/http.js';
import { queryClient } from '../api/query-client.js';
import { signedInActor } from '../api/session.js';
import { guessName } from '../ui/names.js';
import { spellingOf } from './spelling.js';

const MAX_CANDIDATES = 50;
const MAX_KNOWN_OWNERS = 10_000;

export interface CandidateScope {
  /** None means any. */
  readonly entityTypes: readonly string[];
  readonly filter?: readonly string[];
  /** Adds whoever owns something, and the user, though the catalog may have no entry for them. */
  readonly withOwners?: boolean;
}

/** What the typed text may mean. With the URN that creating it would take, what has been retired is found too. */
export function candidatesQuery(
  typed: string,
  { entityTypes, filter, withOwners }: CandidateScope,
  newUrn?: string,
): UseQueryOptions<EntitySummary[], Error, EntitySummary[], unknown[]> {
  const selection = { type: entityTypes, filter, limit: MAX_CANDIDATES, merge: true };
  const isAllowedUrn = parseUrn(typed).ok && (entityTypes.length === 0 || entityTypes.includes(entityTypeOf(typed)));
  const urn = isAllowedUrn ? typed : newUrn;
  return queryOptions({
    queryKey: ['candidates', typed, selection, withOwners, newUrn] as unknown[],
    async queryFn() {
      const [byUrn, { results }, owners] = await Promise.all([
        urn === undefined ? [] : existing(urn),
        typed
          ? call('GET /api/v1/autocomplete', { ...selection, q: typed, includeDeleted: newUrn !== undefined })
          : call('GET /api/v1/search', { ...selection, q: '*', facets: 'none' }),
        withOwners ? ownersMatching(typed) : [],
      ]);
      return [...new Map([...byUrn, ...results, ...owners].map((found) => [found.urn, found])).values()];
    },
  });
}

async function existing(urn: string): Promise<EntitySummary[]> {
  const entity = await fetchBatched(urn, ['status']);
  if (!entity?.exists) return [];
  const isRemoved = entity.aspects.some(({ value }) => value.removed === true);
  return [{ urn, entityType: entityTypeOf(urn), name: entity.displayName, removed: isRemoved || undefined }];
}

async function ownersMatching(typed: string): Promise<EntitySummary[]> {
  const { facets } = await queryClient.fetchQuery({
    queryKey: ['known owners'],
    queryFn: () => call('GET /api/v1/search', { q: '*', facets: 'owners', facetLimit: MAX_KNOWN_OWNERS, limit: 0 }),
  });
  const actor = signedInActor();
  const known: { value: string; name?: string }[] = [
    ...(actor ? [{ value: actor }] : []),
    ...facets.flatMap(({ values }) => values),
  ];
  const wanted = spellingOf(typed);
  return known
    .map(({ value: urn, name = guessName(urn) }) => ({ urn, entityType: entityTypeOf(urn), name }))
    .filter(({ urn, name }) => urn === typed || [name, guessName(urn)].some((it) => spellingOf(it).includes(wanted)));
}
