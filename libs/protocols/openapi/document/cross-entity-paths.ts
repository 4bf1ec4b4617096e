import type { JsonObject } from '#base/json';
import { CONDITIONS } from '#core/catalog';
import type { Version } from '../bodies.js';
import {
  annotated,
  anyObject,
  flag,
  inPath,
  inQuery,
  json,
  listOf,
  long,
  mapOf,
  oneOfTexts,
  operationOf,
  parameter,
  record,
  ref,
  text,
  type Operation,
  type Paths,
  type Schema,
} from './parts.js';

export const CROSS_ENTITY_TAG = 'Any entity type';

const operation = (rest: Omit<Operation, 'tag'>): JsonObject => operationOf({ ...rest, tag: CROSS_ENTITY_TAG });
const texts = listOf(text);
const end = record({ urn: text, entityType: text });
const relationship = { relationshipType: text, source: end, destination: end };
const pageOf = (row: Schema): JsonObject => json('One page.', record({ 'scrollId?': text, results: listOf(row) }));

const paging = [parameter('PaginationCount_v2'), parameter('ScrollId_v2')];
const scrolling = [...paging, parameter('IncludeSoftDelete_v2')];
const slicing = [
  inQuery('sliceId', long, "This worker's share of the scroll, from 0."),
  inQuery('sliceMax', long, 'The number of workers that share the scroll.'),
];
const direction = inQuery('direction', { ...oneOfTexts('INCOMING', 'OUTGOING'), default: 'OUTGOING' });
const relationshipTypes = inQuery('relationshipTypes', texts);
const withMetadata = parameter('SystemMetadata_v2');
const entitiesByType = mapOf(listOf(ref('Entity_v3')));

export const CROSS_ENTITY_SCHEMAS: Record<string, Schema> = {
  Relationship_v2: record(relationship),
  Filter_v3: record({
    and: annotated(
      listOf(
        record({
          criteria: listOf(
            record({ field: text, 'values?': texts, 'condition?': oneOfTexts(...CONDITIONS), 'negated?': flag }),
          ),
        }),
      ),
      { description: 'Despite its name, any one of these has to hold. Within one, all criteria do.' },
    ),
  }),
};

/** The DataHub-style routes that are the same for every model. */
export const CROSS_ENTITY_PATHS: Paths = {
  '/openapi/v3/entity/scroll': {
    post: operation({
      id: 'scrollEntities_v3',
      summary: 'Scroll through entities of several types',
      parameters: [parameter('ScrollQuery_v2'), ...scrolling, ...slicing, withMetadata],
      body: record({
        'entities?': texts,
        'aspects?': annotated(texts, { description: 'Absent gives URNs alone; empty gives every versioned aspect.' }),
        'filter?': ref('Filter_v3'),
        'sortCriteria?': listOf(record({ field: text, 'order?': oneOfTexts('ASCENDING', 'DESCENDING') })),
      }),
      replies: {
        200: json(
          'One page. Only the first has facets.',
          record({
            'scrollId?': text,
            entities: listOf(ref('Entity_v3')),
            facets: listOf(ref('Facet_v3')),
            totalCount: long,
          }),
        ),
      },
    }),
  },
  '/openapi/v3/entity/generic': {
    post: operation({
      id: 'createEntities_v3',
      summary: 'Write entities of several types',
      parameters: [parameter('Async_v3'), withMetadata],
      body: entitiesByType,
      replies: { 200: json('As stored.', entitiesByType), 202: json('As sent.', entitiesByType) },
    }),
    patch: operation({
      id: 'patchEntities_v3',
      summary: 'Patch entities of several types',
      parameters: [parameter('Async_v3'), withMetadata],
      body: mapOf(listOf(ref('EntityPatch_v3'))),
      replies: { 200: json('As stored.', entitiesByType), 202: json('As sent.', mapOf(listOf(ref('EntityPatch_v3')))) },
    }),
  },
  '/openapi/v3/entity/generic/batchGet': {
    post: operation({
      id: 'batchGetEntities_v3',
      summary: 'Read entities of several types',
      parameters: [withMetadata],
      body: mapOf(listOf(ref('EntitySelection_v3'))),
      replies: { 200: json('Those that have any of the aspects.', entitiesByType) },
    }),
  },
  '/openapi/v2/entity/batch/{entityType}': {
    post: operation({
      id: 'batchGetEntities_v2',
      summary: 'Read many entities, in the nested shape',
      parameters: [inPath('entityType')],
      body: record({ urns: texts, 'aspectNames?': texts, 'withSystemMetadata?': flag }),
      replies: {
        200: json(
          'Every URN, with at least its key aspect.',
          record({ entities: listOf(record({ urn: text, aspects: mapOf(record({ value: anyObject })) })) }),
        ),
      },
    }),
  },
  '/openapi/relationships/v1': {
    get: operation({
      id: 'listRelated_v1',
      summary: 'List the entities that are related to one',
      parameters: [
        inQuery('urn!', text),
        direction,
        relationshipTypes,
        inQuery('start', long),
        inQuery('count', { ...long, default: 200 }),
      ],
      replies: {
        200: json(
          'One page. `count` is the number in it.',
          record({
            start: long,
            count: long,
            total: long,
            entities: listOf(record({ urn: text, relationshipType: text, 'via?': text })),
          }),
        ),
      },
    }),
  },
  '/openapi/v3/relationship/scroll': {
    post: operation({
      id: 'scrollRelationships_v3',
      summary: 'Scroll through the relationships that match filters',
      parameters: [
        relationshipTypes,
        inQuery('sourceTypes', texts),
        inQuery('destinationTypes', texts),
        direction,
        ...scrolling,
        ...slicing,
      ],
      body: record({ 'sourceFilter?': ref('Filter_v3'), 'destinationFilter?': ref('Filter_v3') }),
      replies: { 200: pageOf(ref('Relationship_v2')) },
    }),
  },
  '/openapi/v3/lineage/scroll': {
    post: operation({
      id: 'scrollLineage_v3',
      summary: 'Scroll through lineage edges, all or those at some entities',
      parameters: [
        inQuery('direction', oneOfTexts('UPSTREAM', 'DOWNSTREAM')),
        relationshipTypes,
        ...scrolling,
        ...slicing,
      ],
      body: record({ 'urns?': texts }),
      replies: { 200: pageOf(record({ ...relationship, upstream: text, downstream: text })) },
    }),
  },
  ...versionedPaths('v2'),
  ...versionedPaths('v3'),
};

function versionedPaths(version: Version): Paths {
  const point = record({
    urn: text,
    timestampMillis: long,
    'messageId?': text,
    event: anyObject,
    'systemMetadata?': ref('SystemMetadata_v2'),
  });
  return {
    [`/openapi/${version}/relationship/{relationshipType}`]: {
      get: operation({
        id: `scrollRelationshipsOfType_${version}`,
        summary: 'Scroll through the relationships of one name',
        parameters: [inPath('relationshipType'), ...scrolling],
        replies: { 200: pageOf(ref('Relationship_v2')) },
      }),
    },
    [`/openapi/${version}/relationship/{entityType}/{urn}`]: {
      get: operation({
        id: `scrollRelationshipsOfEntity_${version}`,
        summary: 'Scroll through the relationships of one entity',
        parameters: [
          inPath('entityType'),
          parameter('Urn_v2'),
          direction,
          inQuery('relationshipType', texts),
          ...scrolling,
        ],
        replies: { 200: pageOf(ref('Relationship_v2')) },
      }),
    },
    [`/openapi/${version}/timeseries/{entityType}/{aspectName}`]: {
      get: operation({
        id: `scrollTimeseries_${version}`,
        summary: "Scroll through one aspect's points across entities, newest first",
        parameters: [
          inPath('entityType'),
          inPath('aspectName'),
          inQuery('startTimeMillis', long),
          inQuery('endTimeMillis', long),
          ...paging,
          withMetadata,
        ],
        replies: { 200: pageOf(point) },
      }),
    },
  };
}
