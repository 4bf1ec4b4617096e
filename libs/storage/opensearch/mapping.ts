/** Rises with any change to the mapping or to what is written into it, so that the index is built again. */
export const DOCUMENT_FORMAT = 1;

/** How many fields share the sort keys. A field's keys are in one of them, so a sort reads a value or two of each document. */
export const SORT_BUCKETS = 32;

/** How far into the hits one request reads. */
export const MAX_WINDOW = 50_000;

const LOOKED_UP = { type: 'keyword', doc_values: false } as const;
const LOOKED_UP_AND_READ = { type: 'keyword' } as const;
const READ = { type: 'keyword', index: false } as const;
const RETURNED = { type: 'keyword', index: false, doc_values: false } as const;

/** What a read scope is tested on. */
const READABLE = { urn: LOOKED_UP_AND_READ, type: LOOKED_UP, subject: LOOKED_UP, table: LOOKED_UP } as const;

/** `StoredSource` says what each holds. */
const PROPERTIES = {
  ...READABLE,
  names: LOOKED_UP,
  fields: RETURNED,
  summary: RETURNED,
  digest: READ,
  views: LOOKED_UP,
  mergings: LOOKED_UP,
  unlisted: LOOKED_UP,
  linked: { type: 'nested', properties: { ...READABLE, isMember: { type: 'boolean' }, joinsIn: LOOKED_UP } },
  removed: { type: 'boolean' },
  terms: { type: 'text', analyzer: 'at_spaces', norms: false },
  columns: LOOKED_UP,
  values: LOOKED_UP,
  propertyValues: LOOKED_UP_AND_READ,
  overlong: LOOKED_UP_AND_READ,
  spellings: LOOKED_UP_AND_READ,
  facets: { type: 'object', dynamic: true },
  places: LOOKED_UP,
  name: READ,
  nameWords: LOOKED_UP,
  nameEnds: LOOKED_UP,
  nameLength: { type: 'integer', index: false },
  weight: { type: 'double', index: false },
  typeId: { type: 'integer', index: false },
  sorts: {
    properties: Object.fromEntries(Array.from({ length: SORT_BUCKETS }, (_, at) => [`b${at}`, READ])),
  },
} as const;

const KEPT_IN_SOURCE = ['names', 'fields', 'summary', 'digest'];

/**
 * It is the same for every model. Text is analysed before it gets here, as for SQLite, so both stores match the same terms. Only
 * the facets that a model declares add fields, so no value that a user writes can make the mapping grow.
 */
export const INDEX_DEFINITION = {
  settings: {
    analysis: {
      tokenizer: { at_spaces: { type: 'whitespace', max_token_length: 4096 } },
      analyzer: { at_spaces: { type: 'custom', tokenizer: 'at_spaces' } },
    },
    // A list of URNs is as long as a lineage walk or a domain, and an asset has any number of names.
    max_terms_count: 2 ** 31 - 1,
    max_regex_length: 10_000,
    max_result_window: MAX_WINDOW,
    mapping: { nested_objects: { limit: 2 ** 31 - 1 }, total_fields: { limit: 10_000 } },
  },
  mappings: {
    dynamic: 'strict',
    date_detection: false,
    _source: { excludes: Object.keys(PROPERTIES).filter((name) => !KEPT_IN_SOURCE.includes(name)) },
    dynamic_templates: [{ facets: { path_match: 'facets.*', mapping: READ } }],
    properties: PROPERTIES,
  },
};
