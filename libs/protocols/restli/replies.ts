import type { JsonObject } from '#base/json';
import type { GenericAspect } from '#protocols/datahub-wire';

export interface VersionedAspect {
  readonly version: number;
  /** Under the full name of its record. */
  readonly aspect: Record<string, JsonObject>;
}

export interface Points {
  readonly entityName: string;
  readonly aspectName: string;
  readonly startTimeMillis?: number | bigint;
  readonly endTimeMillis?: number | bigint;
  readonly limit: number;
  readonly values: { aspect: GenericAspect; systemMetadata: JsonObject }[];
}

export interface Envelope {
  readonly name: string;
  readonly type: 'VERSIONED';
  readonly version: 0;
  readonly value: JsonObject;
  readonly created: { time: number; actor: string };
  readonly systemMetadata?: JsonObject;
}

export interface EntityResponse {
  readonly entityName: string;
  readonly urn: string;
  readonly aspects: Record<string, Envelope>;
}

export interface BatchResponse {
  readonly results: Record<string, EntityResponse>;
  readonly statuses: Record<string, never>;
  readonly errors: Record<string, never>;
}

export interface Aggregation {
  readonly name: string;
  readonly displayName: string;
  readonly aggregations: Record<string, number>;
  readonly filterValues: { value: string; facetCount: number }[];
}

export interface SearchResult {
  readonly entities: { entity: string; score: number }[];
  readonly from: number;
  readonly pageSize: number;
  readonly numEntities: number;
  readonly metadata: { aggregations: Aggregation[] };
}

export type Listed<Items> = { start: number; count: number; total: number } & Items;

export interface RemovedReferences {
  readonly total: number;
  readonly relatedAspects: { relationship: string; entity: string; aspect: string }[];
}
