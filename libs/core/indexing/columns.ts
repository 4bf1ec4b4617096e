import { LIMITS } from '#base/errors';
import { isJsonObject, type JsonObject } from '#base/json';
import { COLUMN_TYPE, encodeUrnPart, entityTypeOf, formatUrn, partsOf } from '#base/urn';
import { isText, objectsIn, textsIn } from './objects-in.js';

// No annotation describes column lineage: DataHub's model leaves it to code. This file is all that the replica knows of it.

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

/** The last part of a column's URN, as it is written there. */
export function fieldPathOf(column: string): string {
  return partsOf(column)[1] ?? '';
}

export function columnUrn(parent: string, fieldPath: string): string {
  return formatUrn(COLUMN_TYPE, [parent, encodeUrnPart(fieldPath)]);
}

export function statesFieldPaths(aspectName: string): boolean {
  return aspectName === 'schemaMetadata';
}

/** The columns of a schema, as it spells them. */
export function fieldPathsOf(schema: JsonObject | undefined): string[] {
  return objectsIn(schema?.fields)
    .map(({ fieldPath }) => fieldPath)
    .filter(isText);
}

/** Links each of its upstreams to each of its downstreams. */
interface LinkSet {
  readonly upstreams: readonly string[];
  readonly downstreams: readonly string[];
  readonly via?: string;
}

const READERS = new Map<string, (urn: string, value: JsonObject) => LinkSet[]>([
  ['upstreamLineage', (_urn, value) => fineGrainedLinks(value)],
  ['dataJobInputOutput', (urn, value) => fineGrainedLinks(value, urn)],
  ['inputFields', inputFieldLinks],
]);

export function statesColumnLinks(aspectName: string): boolean {
  return READERS.has(aspectName);
}

/** Leaves out the many-to-many entries of a value that `whyTooManyColumnLinks` objects to. */
export function columnLinks(urn: string, aspectName: string, value: JsonObject): ColumnLink[] {
  const sets = READERS.get(aspectName)?.(urn, value) ?? [];
  const fits = countManyToMany(sets) <= LIMITS.manyToManyColumnEdges;
  return (fits ? sets : sets.filter((set) => !isManyToMany(set))).flatMap(({ upstreams, downstreams, via }) =>
    downstreams.flatMap((downstream) => upstreams.map((upstream) => ({ upstream, downstream, via }))),
  );
}

/** Counts the links without making them. */
export function whyTooManyColumnLinks(aspectName: string, value: JsonObject): string | undefined {
  const count = countManyToMany(READERS.get(aspectName)?.('', value) ?? []);
  if (count <= LIMITS.manyToManyColumnEdges) return undefined;
  return (
    `its entries with several upstreams and several downstreams state ${count} column edges, over the limit of ` +
    `${LIMITS.manyToManyColumnEdges} for one aspect; give each downstream an entry with the upstreams that it reads`
  );
}

function isManyToMany({ upstreams, downstreams }: LinkSet): boolean {
  return upstreams.length > 1 && downstreams.length > 1;
}

function countManyToMany(sets: readonly LinkSet[]): number {
  return sets.filter(isManyToMany).reduce((sum, set) => sum + set.upstreams.length * set.downstreams.length, 0);
}

function fineGrainedLinks(value: JsonObject, job?: string): LinkSet[] {
  return objectsIn(value.fineGrainedLineages).map((entry) => ({
    upstreams: textsIn(entry.upstreams),
    downstreams: textsIn(entry.downstreams),
    via: job ?? (isText(entry.query) ? entry.query : undefined),
  }));
}

/** A field that has no name of its own takes that of the column which it shows. */
function inputFieldLinks(urn: string, value: JsonObject): LinkSet[] {
  return objectsIn(value.fields).flatMap(({ schemaFieldUrn, schemaField }) => {
    if (!isText(schemaFieldUrn)) return [];
    const ownPath = isJsonObject(schemaField) ? schemaField.fieldPath : undefined;
    const fieldPath = isText(ownPath) ? ownPath : isColumn(schemaFieldUrn) && fieldPathOf(schemaFieldUrn);
    if (!fieldPath) return [];
    return [{ upstreams: [schemaFieldUrn], downstreams: [columnUrn(urn, fieldPath)] }];
  });
}
