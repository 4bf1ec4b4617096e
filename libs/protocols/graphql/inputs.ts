import { Failure } from '#base/errors';
import type { Model } from '#model/registry';
import { MAX_PAGE_SIZE } from '#core/api';
import { criterionOf, type CriterionInput, type Filter, type Selection } from '#core/catalog';
import { UNSEARCHED_BY_DEFAULT } from './datahub-shapes.js';

/** DataHub's client sends null for whatever it leaves unset. */
export type Unset<Fields> = { readonly [Name in keyof Fields]?: Fields[Name] | null };

export type PageInput = Unset<{ start: number; count: number }>;

export type SelectionInput = Unset<{
  query: string;
  types: string[];
  orFilters: Unset<{ and: CriterionInput[] }>[];
  filters: CriterionInput[];
  viewUrn: string;
  searchFlags: Unset<{
    includeSoftDeleted: boolean;
    skipHighlighting: boolean;
    skipAggregates: boolean;
    maxAggValues: number;
  }>;
}>;

const DEFAULT_COUNT = 10;

export function pageOf(input: PageInput, countName = 'count'): { start: number; count: number } {
  const [start, count] = [input.start ?? 0, input.count ?? DEFAULT_COUNT];
  if (start < 0) throw new Failure('invalid', 'start: must be 0 or more');
  if (count < 0 || count > MAX_PAGE_SIZE)
    throw new Failure('invalid', `${countName}: must be from 0 to ${MAX_PAGE_SIZE}`);
  return { start, count };
}

/** Every group of `orFilters` must also meet all of `filters`, which is DataHub's older form. */
export function filterOf({ orFilters, filters }: SelectionInput): Filter {
  const groups = orFilters?.length || !filters?.length ? (orFilters ?? []) : [{}];
  return groups.map(({ and }) => [...(and ?? []), ...(filters ?? [])].map(criterionOf));
}

/** The same input, for only those entities whose fields have one of these values. An unset or empty list asks nothing. */
export function narrowed<Input extends SelectionInput>(
  input: Input,
  wanted: Readonly<Record<string, string | readonly string[] | null | undefined>>,
): Input {
  const criteria = Object.entries(wanted).map(([field, values]) => ({ field, values: [values ?? []].flat() }));
  return { ...input, filters: [...(input.filters ?? []), ...criteria.filter(({ values }) => values.length > 0)] };
}

export function selectionOf(input: SelectionInput, model: Model): Selection {
  if (input.viewUrn) throw new Failure('unsupported', 'viewUrn: Cadastre has no saved views; use orFilters');
  const filter = filterOf(input);
  const filtersTypes = filter.some((group) => group.some(({ field, negated }) => field === '_entityType' && !negated));
  return {
    text: input.query ?? undefined,
    syntax: 'datahub',
    entityTypes: input.types?.length ? input.types : filtersTypes ? undefined : defaultTypes(model),
    filter,
    includeSoftDeleted: input.searchFlags?.includeSoftDeleted ?? false,
  };
}

function defaultTypes({ entities }: Model): string[] {
  return [...entities.values()]
    .filter(({ name, category }) => category !== 'internal' && !UNSEARCHED_BY_DEFAULT.has(name))
    .map(({ name }) => name);
}
