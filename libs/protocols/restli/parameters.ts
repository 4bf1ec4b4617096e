import { z } from 'zod';
import { Failure } from '#base/errors';
import { CONDITIONS, criterionOf, type Filter } from '#core/catalog';

/** An optional `long` of an action. */
export const restliLong = z
  .union([z.int(), z.bigint()], 'must be a whole number')
  .nullish()
  .transform((long) => long ?? undefined);

const scalar = z.union([z.string(), z.number(), z.bigint(), z.boolean()]).transform(String);

const criterion = z
  .object({
    field: z.string(),
    value: scalar.nullish(),
    values: z.array(scalar).nullish(),
    condition: z.enum(CONDITIONS).nullish(),
    negated: z.boolean().nullish(),
  })
  .transform((sent) => criterionOf({ ...sent, values: sent.values?.length ? sent.values : null }));

/** `{or: [{and: [...]}]}`, or the older `{criteria: [...]}`. Any other key is refused: ignored, it would select everything. */
export const restliFilter = z
  .strictObject({
    or: z.array(z.object({ and: z.array(criterion) })).nullish(),
    criteria: z.array(criterion).nullish(),
  })
  .nullish()
  .transform((filter): Filter => filter?.or?.map(({ and }) => and) ?? [filter?.criteria ?? []]);

/** A `List(a,b)` parameter. It is read from the raw URL, because the commas inside an item are the encoded ones. */
export function listParameter(url: string, name: string): string[] | undefined {
  const pairs = url.replace(/^[^?]*\??/, '').split('&');
  const sent = pairs.filter((pair) => pair.startsWith(`${name}=`)).map((pair) => pair.slice(name.length + 1));
  if (sent.length === 0) return undefined;
  try {
    return sent.flatMap(itemsOf).filter((item) => item !== '');
  } catch (cause) {
    throw new Failure('invalid', `${name}: has a broken percent-escape`, { cause });
  }
}

function itemsOf(text: string): string[] {
  // A generic HTTP library encodes the list as a whole, on top of its items.
  const list = /^List%28/i.test(text) ? decodeURIComponent(text) : text;
  return (/^List\((.*)\)$/s.exec(list)?.[1] ?? list).split(',').map(decodeURIComponent);
}
