import { z } from 'zod';
import { LIMITS } from '#base/errors';
import { MAX_PAGE_SIZE, queryCount, queryFlag, queryList, queryNames } from './input.js';
import { listOf, long, nextCursor, text, type Routes } from './route.js';

const summary = z
  .object({
    urn: text,
    entityType: text,
    name: text,
    column: text.optional().describe('In a completion, the column whose name was begun.'),
    platform: text.optional().describe('The URN of its data platform.'),
    environment: text.optional().describe('Such as `PROD`.'),
    names: listOf(text).optional().describe('With `merge`: the URNs of the asset, the primary one first.'),
    platforms: listOf(text).optional().describe('With `merge`: the URNs of the platforms that it is known on.'),
    removed: z.literal(true).optional().describe('Present on a soft-deleted entity.'),
  })
  .meta({ id: 'Summary_v1' });
/** An entity as a list shows it. */
export type EntitySummary = z.output<typeof summary>;

const match = z.object({
  field: text,
  value: text.describe('The value, or an excerpt of a long one. It is plain text, never markup.'),
  ranges: listOf(z.tuple([long, long]).readonly()).describe('Starts and ends in `value`, in order and apart.'),
});
export type FieldMatch = z.output<typeof match>;

const hit = summary
  .extend({
    description: text.optional().describe('The start of its description.'),
    score: z.number(),
    matches: listOf(match),
    columns: listOf(z.object({ name: text, label: text.describe('The URN of the tag or term.') }))
      .optional()
      .describe('The columns that carry a tag or term that the query names.'),
  })
  .meta({ id: 'SearchHit_v1' });
export type SearchHit = z.output<typeof hit>;

const facet = z
  .object({
    field: text.describe('What a filter calls it.'),
    displayName: text,
    values: listOf(
      z.object({ value: text, count: long, name: text.optional().describe('Of the entity, if the value is a URN.') }),
    ).describe('Most frequent first.'),
  })
  .meta({ id: 'Facet_v1' });
export type Facet = z.output<typeof facet>;
export type FacetValue = Facet['values'][number];

const searchPage = z.object({
  total: long,
  results: listOf(hit),
  facets: listOf(facet).describe('Those that have values.'),
  cursor: nextCursor,
  correctedText: text.optional().describe('What was searched for instead, because the text as typed found nothing.'),
  warnings: z
    .array(text)
    .optional()
    .describe('Each part of the text that looks like a filter and was read as words, and why.'),
});
export type SearchPage = z.output<typeof searchPage>;

const answers = z.object({
  results: listOf(hit).describe('Assets, best first. Their `matches` begin with the columns that match.'),
  correctedText: text.optional().describe('What was asked instead, because no asset has the words as typed.'),
  unembedded: long.optional().describe('With `--embeddings`: how many assets took part by their words alone.'),
});
export type Answers = z.output<typeof answers>;

const browsePage = z.object({
  groups: listOf(
    z.object({
      id: text.describe('The next step of the path: the URN of a platform, instance or container, or a folder name.'),
      name: text,
      count: long.describe('The entities that are listed at any depth below it, which groups are not.'),
    }),
  ),
  entities: listOf(summary).describe('Those directly here that are not themselves groups, by name.'),
  total: long.describe('Of those entities, on all pages.'),
  cursor: nextCursor,
});
export type BrowsePage = z.output<typeof browsePage>;
export type BrowseGroup = BrowsePage['groups'][number];

const repeated = queryList(text).default([]);
const pageSize = queryCount.pipe(z.int().max(MAX_PAGE_SIZE, `must be at most ${MAX_PAGE_SIZE}; page with the cursor`));
const cursor = text.optional().describe('From the page before.');
const selection = z.object({
  type: queryNames.describe('Entity types.'),
  filter: repeated.describe('`field:value`.'),
  includeDeleted: queryFlag.default(false).describe('Include soft-deleted entities.'),
  merge: queryFlag.default(false).describe('One result for each asset, however many names it has.'),
});

export const SEARCH_ROUTES = {
  'GET /api/v1/search': {
    id: 'search',
    summary: 'Search',
    query: selection.extend({
      q: text.default('').describe('`*` matches everything.'),
      sort: queryNames,
      limit: pageSize.default(20),
      cursor,
      facets: queryNames,
      facetLimit: pageSize.optional(),
      correct: queryFlag.default(true).describe('Correct typos if nothing is found.'),
    }),
    reply: searchPage,
  },
  'GET /api/v1/ask': {
    id: 'ask',
    summary: 'Find the assets that answer a question in plain words',
    query: selection.pick({ type: true, filter: true }).extend({
      q: text.regex(/\S/, 'must not be empty'),
      limit: queryCount.pipe(z.int().max(LIMITS.answers, `must be at most ${LIMITS.answers}`)).default(10),
    }),
    reply: answers,
  },
  'GET /api/v1/autocomplete': {
    id: 'autocomplete',
    summary: 'Complete a name',
    query: selection.extend({ q: text.default(''), limit: pageSize.default(10) }),
    reply: z.object({ results: listOf(summary) }),
  },
  'GET /api/v1/browse': {
    id: 'browse',
    summary: 'List one place in the tree of platforms and containers',
    query: selection.extend({
      path: repeated.describe('The `id` of each group on the way down.'),
      limit: pageSize.default(100),
      cursor,
    }),
    reply: browsePage,
  },
} as const satisfies Routes;
