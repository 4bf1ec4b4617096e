import { crc32 } from 'node:zlib';
import { z } from 'zod';
import { CONDITIONS, MAX_PAGE_SIZE, type Edge, type Filter } from '#core/catalog';
import { queryCount, queryFlag, queryText } from '#core/api';
import { Failure } from '#base/errors';
import { entityTypeOf } from '#base/urn';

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
  values: z.array(z.string()).nullish(),
  condition: z.enum(CONDITIONS).nullish(),
  negated: z.boolean().nullish(),
});

/** Despite its name the list `and` is an OR; `criteria` is the AND. */
export const v3Filter = z
  .object({ and: z.array(z.object({ criteria: z.array(criterion) })) })
  .nullish()
  .transform((filter): Filter =>
    (filter?.and ?? []).map(({ criteria }) =>
      criteria.map(({ field, values, condition, negated }) => ({
        field,
        values: values ?? [],
        condition: condition ?? 'EQUAL',
        negated: negated ?? false,
      })),
    ),
  );

/** Slices let several workers share one scroll. Each walks all pages and keeps the URNs that hash to it. */
export function sliceTest({ sliceId, sliceMax }: { sliceId: number; sliceMax: number }): (urn: string) => boolean {
  if (sliceId >= sliceMax) throw new Failure('invalid', 'sliceId: must be below sliceMax');
  return (urn) => crc32(urn) % sliceMax === sliceId;
}

export function relationshipBody({ name, source, target }: Edge): object {
  return {
    relationshipType: name,
    source: { urn: source, entityType: entityTypeOf(source) },
    destination: { urn: target, entityType: entityTypeOf(target) },
  };
}
