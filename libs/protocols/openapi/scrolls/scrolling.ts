import { crc32 } from 'node:zlib';
import { z } from 'zod';
import { Failure } from '#base/errors';
import { entityTypeOf } from '#base/urn';
import { MAX_PAGE_SIZE, queryCount, queryFlag, queryText } from '#core/api';
import { CONDITIONS, criterionOf, type Edge, type Filter } from '#core/catalog';

export interface ScrollPage<Result> {
  readonly scrollId?: string;
  readonly results: Result[];
}

type End = Readonly<Record<'urn' | 'entityType', string>>;

export interface RelationshipBody {
  readonly relationshipType: string;
  readonly source: End;
  readonly destination: End;
}

/** What every scroll takes. */
export const scrollQuery = z.object({
  count: queryCount.transform((count) => Math.min(count, MAX_PAGE_SIZE)).default(10),
  scrollId: queryText.optional().transform((id) => id || undefined),
  includeSoftDelete: queryFlag.default(false),
  sliceId: queryCount.default(0),
  sliceMax: queryCount.default(1),
});

const criterion = z.object({
  field: z.string(),
  value: z.string().nullish(),
  values: z.array(z.string()).nullish(),
  condition: z.enum(CONDITIONS).nullish(),
  negated: z.boolean().nullish(),
});

/** Despite its name the list `and` is an OR; `criteria` is the AND. */
export const v3Filter = z
  .object({ and: z.array(z.object({ criteria: z.array(criterion) })) })
  .nullish()
  .transform((filter): Filter => (filter?.and ?? []).map(({ criteria }) => criteria.map(criterionOf)));

/** Slices let several workers share one scroll. Each walks all pages and keeps the URNs that hash to it. */
export function sliceTest({ sliceId, sliceMax }: { sliceId: number; sliceMax: number }): (urn: string) => boolean {
  if (sliceId >= sliceMax) throw new Failure('invalid', 'sliceId: must be below sliceMax');
  return (urn) => crc32(urn) % sliceMax === sliceId;
}

export function relationshipBody({ name, source, target }: Edge): RelationshipBody {
  return {
    relationshipType: name,
    source: { urn: source, entityType: entityTypeOf(source) },
    destination: { urn: target, entityType: entityTypeOf(target) },
  };
}
