import { didYouMean, Failure, quote, unlessFailure } from '#base/errors';
import type { JsonObject } from '#base/json';
import { criterionOf, type Criterion, type CriterionInput } from '#core/catalog';
import { pageOf, type Unset } from './inputs.js';
import type { EntityRef, Reads } from './reads.js';

export type PointArgs = Unset<{
  startTimeMillis: number | bigint;
  endTimeMillis: number | bigint;
  limit: number;
  filter: { readonly and: readonly CriterionInput[] };
}>;

const DEFAULT_POINTS = 100;
export const POINT_ARGS = `startTimeMillis: Long, endTimeMillis: Long, limit: Int = ${DEFAULT_POINTS}`;
export const FILTERED_POINT_ARGS = 'startTimeMillis: Long, endTimeMillis: Long, filter: FilterInput, limit: Int';

/** DataHub's names for what lies deeper in a point. */
const NESTED = new Map([
  ['partition', 'partitionSpec.partition'],
  ['type', 'result.type'],
]);

/** Newest first. Nothing if the caller may not read the entity. */
export async function pointsOf(
  { urn }: EntityRef,
  aspectName: string,
  args: PointArgs,
  reads: Reads,
  cost?: number,
): Promise<JsonObject[] | undefined> {
  const query = {
    urn,
    aspectName,
    start: args.startTimeMillis ?? undefined,
    end: args.endTimeMillis ?? undefined,
    filter: args.filter ? [args.filter.and.map((each) => criterionIn(aspectName, each, reads))] : undefined,
    limit: pageOf({ count: args.limit ?? DEFAULT_POINTS }, 'limit').count,
  };
  const read = reads.query(({ catalog }) => catalog.points(reads.principal, query), cost);
  return (await unlessFailure('forbidden', read))?.map(({ value }) => value);
}

/** A field that no point has would match nothing, and pass for an empty answer. */
function criterionIn(aspectName: string, input: CriterionInput, { model }: Reads): Criterion {
  const field = NESTED.get(input.field) ?? input.field;
  const names = model.aspects.get(aspectName)?.record.fields.map(({ name }) => name) ?? [];
  if (names.includes(field.replace(/\..*/s, ''))) return criterionOf({ ...input, field });
  throw new Failure(
    'invalid',
    `filter: ${aspectName} has no field ${quote(input.field)}.${didYouMean(input.field, names)}`,
  );
}
