import type { JsonObject } from '#base/json';
import type { Model } from '#model/registry';
import { flag, inPath, inQuery, listOf, long, oneOfTexts, text } from './parts.js';
import type { SchemaNames } from './schema-names.js';

const switchOf = (name: string, byDefault: boolean, description: string): JsonObject =>
  inQuery(name, { ...flag, default: byDefault }, description);

const ASYNC = 'Each aspect stands alone, and a rejection inside the commit is stored instead of returned.';
const CREATE = 'Refuse the write if the aspect exists.';

const SHARED: Record<string, JsonObject> = {
  Urn_v2: inPath('urn', 'Percent-encoded.'),
  ScrollId_v2: inQuery('scrollId', text, 'From the page before. The last page has none.'),
  SortBy_v2: inQuery('sort', { ...listOf(text), default: ['urn'] }, 'Search fields.'),
  SortOrder_v2: inQuery('sortOrder', { ...oneOfTexts('ASCENDING', 'DESCENDING'), default: 'ASCENDING' }),
  PaginationCount_v2: inQuery('count', { ...long, minimum: 0, default: 10 }, 'A page holds at most 10,000.'),
  ScrollQuery_v2: inQuery('query', { ...text, default: '*' }, 'Text to search for.'),
  SystemMetadata_v2: switchOf('systemMetadata', false, "Include each aspect's version and run."),
  IncludeSoftDelete_v2: switchOf('includeSoftDelete', false, 'Count soft-deleted entities too.'),
  AspectVersion_v2: inQuery('version', { ...long, default: 0 }, '0 is the current one, and -1 the one before it.'),
  Clear_v2: switchOf('clear', false, 'Delete every aspect but the key.'),
  CreateIfEntityNotExists_v2: switchOf('createIfEntityNotExists', false, 'Refuse the write if the entity exists.'),
  CreateIfNotExists_v2: switchOf('createIfNotExists', false, CREATE),
  CreateIfNotExists_v3: switchOf('createIfNotExists', true, CREATE),
  Async_v2: switchOf('async', false, ASYNC),
  Async_v3: switchOf('async', true, ASYNC),
};

export function parameters(model: Model, names: SchemaNames): Record<string, JsonObject> {
  const aspectLists = [...model.entities.values()].map(({ name, aspects }): [string, JsonObject] => [
    `${names.entity(name)}Aspects_v2`,
    inQuery('aspects', listOf(oneOfTexts(...aspects.keys())), 'Only these aspects.'),
  ]);
  return { ...SHARED, ...Object.fromEntries(aspectLists) };
}
