import { isJsonObject, type Json, type JsonObject } from '#base/json';
import { encodeUrnPart, entityTypeOf, formatUrn, partsOf } from '#base/urn';

// No annotation describes column lineage: DataHub's model leaves it to code. This file is all that the replica knows of it.

const COLUMN_TYPE = 'schemaField';

/** What DataHub calls an edge from a column to one that it is made from. */
export const COLUMN_RELATIONSHIP = 'DownstreamOf';

export interface ColumnLink {
  readonly upstream: string;
  readonly downstream: string;
  readonly via?: string;
}

export function isColumn(urn: string): boolean {
  return entityTypeOf(urn) === COLUMN_TYPE;
}

/** The entity that has this column; nothing for any other URN. */
export function parentOf(urn: string): string | undefined {
  return isColumn(urn) ? partsOf(urn)[0] : undefined;
}

export function columnUrn(parent: string, fieldPath: string): string {
  return formatUrn(COLUMN_TYPE, [parent, encodeUrnPart(fieldPath)]);
}

const READERS = new Map<string, (urn: string, value: JsonObject) => ColumnLink[]>([
  ['upstreamLineage', (_urn, value) => fineGrainedLinks(value)],
  ['dataJobInputOutput', (urn, value) => fineGrainedLinks(value, urn)],
  ['inputFields', inputFieldLinks],
]);

export function statesColumnLinks(aspectName: string): boolean {
  return READERS.has(aspectName);
}

export function columnLinks(urn: string, aspectName: string, value: JsonObject): ColumnLink[] {
  return READERS.get(aspectName)?.(urn, value) ?? [];
}

function fineGrainedLinks(value: JsonObject, job?: string): ColumnLink[] {
  return itemsOf(value.fineGrainedLineages)
    .filter(isJsonObject)
    .flatMap((entry) => {
      const via = job ?? (isText(entry.query) ? entry.query : undefined);
      const upstreams = itemsOf(entry.upstreams).filter(isText);
      return itemsOf(entry.downstreams)
        .filter(isText)
        .flatMap((downstream) => upstreams.map((upstream) => ({ upstream, downstream, via })));
    });
}

function inputFieldLinks(urn: string, value: JsonObject): ColumnLink[] {
  return itemsOf(value.fields)
    .filter(isJsonObject)
    .flatMap(({ schemaFieldUrn, schemaField }) => {
      const fieldPath = isJsonObject(schemaField) ? schemaField.fieldPath : undefined;
      if (!isText(schemaFieldUrn) || !isText(fieldPath)) return [];
      return [{ upstream: schemaFieldUrn, downstream: columnUrn(urn, fieldPath) }];
    });
}

function itemsOf(value: Json | undefined): Json[] {
  return Array.isArray(value) ? value : [];
}

function isText(value: Json | undefined): value is string {
  return typeof value === 'string' && value !== '';
}
