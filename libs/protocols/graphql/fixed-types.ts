import { CONDITIONS } from '#core/catalog';

export const SELECTION = `
  types: [EntityType!]
  "An entity matches if it meets every criterion of any one group."
  orFilters: [AndFilterInput!]
  "An entity must also meet all of these."
  filters: [FacetFilterInput!]
  searchFlags: SearchFlags
  "DataHub's saved views are not supported: any value is an error."
  viewUrn: String
`;

const SCROLL = `count: Int, scrollId: String, "Changes nothing: a scroll never expires." keepAlive: String`;

export const LINEAGE = `
  urn: String!
  direction: LineageDirection!
  query: String
  lineageFlags: LineageFlags
  startTimeMillis: Long
  endTimeMillis: Long
`;

/**
 * The part of both schemas that no model changes. DataHub's clients name its input types, so those names are fixed. A schema is
 * chosen by an operation's text, so every field that a variable may hold has to be here.
 */
export const FIXED_TYPES = `
  "A 64-bit integer, written as a JSON number with all its digits."
  scalar Long
  "Any JSON value."
  scalar JSON

  type Query {
    "One entity, now or \`asOf\` a sequence or an ISO time. The entities that it refers to are always current."
    entity(urn: String!, asOf: String): Entity
    "In the order asked, with null for text that is no URN."
    entities(urns: [String!]!): [Entity]
    searchAcrossEntities(input: SearchAcrossEntitiesInput!): SearchResults
    "Pages to the end, each entity once, also while entities are being deleted."
    scrollAcrossEntities(input: ScrollAcrossEntitiesInput!): ScrollResults
    "Nearest first. Limit the hops with a filter on \`degree\`. Start at a schemaField for column lineage."
    scrollAcrossLineage(input: ScrollAcrossLineageInput!): ScrollAcrossLineageResults
    "The model that this schema was generated from."
    model: ModelDescription
  }

  type ModelDescription {
    "Its entity types and PDL schemas, as the log holds them."
    definition: JSON
    aspects: [AspectDescription!]
  }
  type AspectDescription { name: String!, searchFields: [SearchableField!], relationships: [RelationshipField!] }
  type SearchableField { path: [String!], fieldName: String, fieldType: String }
  type RelationshipField { path: [String!], name: String, entityTypes: [String!], isLineage: Boolean, isUpstream: Boolean }

  type RawAspect { name: String!, value: JSON, version: Long, sequence: Long, time: Long, actor: String }
  type DomainAssociation { domain: Domain }

  enum RelationshipDirection { INCOMING OUTGOING }
  input RelationshipsInput {
    "Relationship names, such as IsPartOf. Without it, all."
    types: [String!]
    direction: RelationshipDirection!
    start: Int
    count: Int
    includeSoftDelete: Boolean
    "Entity types of the other end, such as dataset."
    relatedEntityTypes: [String!]
  }
  type EntityRelationshipsResult { start: Int, count: Int, total: Int, relationships: [EntityRelationship!] }
  type EntityRelationship { type: String!, direction: RelationshipDirection!, entity: Entity }

  enum FilterOperator { ${CONDITIONS.join(' ')} }
  input FacetFilterInput { field: String!, value: String, values: [String!], condition: FilterOperator, negated: Boolean }
  input AndFilterInput { and: [FacetFilterInput!] }
  enum SortOrder { ASCENDING DESCENDING }
  input SortCriterion { field: String!, sortOrder: SortOrder! }
  input SearchSortInput { sortCriterion: SortCriterion, sortCriteria: [SortCriterion!] }
  input GroupingCriterion { baseEntityType: EntityType, groupingEntityType: EntityType! }
  input GroupingSpec { groupingCriteria: [GroupingCriterion!] }
  input SearchFlags {
    includeSoftDeleted: Boolean
    skipHighlighting: Boolean
    skipAggregates: Boolean
    maxAggValues: Int
    "Changes nothing: no result is cached."
    skipCache: Boolean
    "Changes nothing: operators and fields are read in every query."
    fulltext: Boolean
    "Changes nothing: columns are always grouped by the entity that they belong to."
    groupingSpec: GroupingSpec
  }

  input SearchAcrossEntitiesInput { query: String!, start: Int, count: Int, sortInput: SearchSortInput ${SELECTION} }
  input ScrollAcrossEntitiesInput { query: String!, ${SCROLL}, sortInput: SearchSortInput ${SELECTION} }
  type SearchResults { start: Int!, count: Int!, total: Int!, searchResults: [SearchResult!], facets: [FacetMetadata!] }
  type ScrollResults { nextScrollId: String, count: Int!, total: Int!, searchResults: [SearchResult!], facets: [FacetMetadata!] }
  type SearchResult { entity: Entity, matchedFields: [MatchedField!], extraProperties: [ExtraProperty!] }
  type MatchedField { name: String!, value: String! }
  type ExtraProperty { name: String!, value: String! }
  type FacetMetadata { field: String!, displayName: String, aggregations: [AggregationMetadata!] }
  type AggregationMetadata { value: String!, count: Long!, displayName: String, entity: Entity }

  enum LineageDirection { UPSTREAM DOWNSTREAM }
  "Keeps the edges that were made or updated in this time, those without a time, and those that a person drew."
  input LineageFlags { startTimeMillis: Long, endTimeMillis: Long }
  input ScrollAcrossLineageInput { ${LINEAGE} ${SCROLL} ${SELECTION} }
  type ScrollAcrossLineageResults { nextScrollId: String, count: Int!, total: Int!, searchResults: [SearchAcrossLineageResult!] }
  type SearchAcrossLineageResult { entity: Entity, degree: Int!, paths: [EntityPath!] }
  type EntityPath { path: [Entity] }
`;
