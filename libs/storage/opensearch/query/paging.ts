import { decodeFields } from '#core/indexing';
import { ofAnotherOrder, type Hits, type Ordering, type Page, type PageRequest } from '#core/search';
import { MAX_WINDOW } from '../mapping.js';
import { sortableNumber, sortableText, sortBucketOf, valueTerm } from '../value-terms.js';
import { all, oneOf, summed, type Query } from './dsl.js';
import type { Response, SortValue } from './requests.js';
import type { ScopedIndex } from './scoped-index.js';
import { scoringOf } from './score.js';

const BY_FIELDS = `
  for (def field : params.fields)
    for (String key : doc[field.bucket])
      if (key.startsWith(field.start)) return params.present + key.substring(field.start.length());
  return params.missing;
`;
const BY_URN = `
  def key = params.keys[doc['urn'].value];
  return key == null ? params.missing : params.present + key;
`;

interface Sorting {
  readonly sort: object;
  readonly clauses?: readonly Query[];
}

/** `more` is added to the request, whose response is given too: so counts come from the same pass. `query` is that of the hits. */
export async function readPage(
  index: ScopedIndex,
  { query, merged }: { readonly query: Query } & Pick<Hits, 'merged'>,
  { order, limit, offset, after }: PageRequest,
  more: object = {},
): Promise<Page & { response: Response }> {
  if (limit === 0) return { rows: [], response: await index.send({ ...more, query, size: 0 }) };
  const kinds = [...order.map(({ by }) => (by === 'score' ? 'number' : 'string')), 'string'];
  if (after && after.map((value) => typeof value).join() !== kinds.join()) throw ofAnotherOrder();

  const sortings = await Promise.all(order.map((ordering) => sortingOf(index, ordering, query, merged !== undefined)));
  const clauses = sortings.find((each) => each.clauses)?.clauses;
  const sorted = {
    // Without `track_scores`, a sort script reads `_score` as 0.
    ...(clauses ? { query: summed(query, clauses), track_scores: true } : { query }),
    sort: [...sortings.map(({ sort }) => sort), 'urn'],
  };
  const start = offset + limit < MAX_WINDOW ? { from: offset, search_after: after } : await skip(index, sorted, offset);
  const response = await index.send({ ...more, ...sorted, size: limit + 1, _source: ['fields'], ...start });
  const { hits } = response.hits;
  const rows = hits.slice(0, limit).map(({ _source, sort }) => ({
    fields: decodeFields(_source.fields),
    score: order[0]?.by === 'score' ? Number(sort[0]) : 0,
  }));
  return { rows, next: hits.length > limit ? hits[limit - 1]?.sort : undefined, response };
}

/** Goes past more hits than one request may. */
async function skip(
  index: ScopedIndex,
  sorted: object,
  offset: number,
): Promise<{ search_after?: SortValue[]; size?: 0 }> {
  let after: SortValue[] | undefined;
  for (let left = offset; left > 0; left -= MAX_WINDOW) {
    const size = Math.min(left, MAX_WINDOW);
    const { hits } = await index.send({ ...sorted, size, search_after: after, _source: false });
    if (hits.hits.length < size) return { size: 0 };
    after = hits.hits.at(-1)?.sort;
  }
  return { search_after: after };
}

async function sortingOf(index: ScopedIndex, ordering: Ordering, query: Query, isMerged: boolean): Promise<Sorting> {
  const order = ordering.descending ? 'desc' : 'asc';
  const byText = (source: string, params: object): Sorting => {
    const [present, missing] = ordering.descending ? ['1', '0'] : ['0', '1'];
    return {
      sort: { _script: { type: 'string', order, script: { source, params: { ...params, present, missing } } } },
    };
  };
  switch (ordering.by) {
    case 'urn':
    case 'name':
      return { sort: { [ordering.by]: order } };
    case 'score': {
      const { clauses, script } = scoringOf(index.schema, ordering.ranking);
      return { clauses, sort: { _script: { type: 'number', order, script } } };
    }
    case 'fields': {
      const form = ordering.isNumber ? 'number' : 'text';
      const fields = ordering.fields.map((field) => ({
        bucket: `sorts.${sortBucketOf(field)}`,
        start: valueTerm(field, form),
      }));
      return byText(BY_FIELDS, { fields });
    }
    case 'related': {
      const { values, isNumber } = ordering;
      const urns = [...values.keys()];
      const documents = isMerged
        ? await index.list(
            all(query, oneOf('names', urns)),
            'names',
            ({ _source, sort }) => [String(sort[0]), _source.names] as const,
          )
        : urns.map((urn) => [urn, [urn]] as const);
      const keys = documents.flatMap(([urn, names]) => {
        const [first] = names.flatMap((name) => values.get(name) ?? []);
        return first === undefined ? [] : [[urn, (isNumber ? sortableNumber : sortableText)(first)] as const];
      });
      return byText(BY_URN, { keys: Object.fromEntries(keys) });
    }
  }
}
