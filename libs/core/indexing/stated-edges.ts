import type { Json, JsonObject } from '#base/json';
import { assetOf, COLUMN_TYPE, entityTypeOf } from '#base/urn';
import type { AspectSpec, EntitySpec, Model, RelationshipField } from '#model/registry';
import { COLUMN_RELATIONSHIP, columnLinks, isColumn, statesColumnLinks } from './columns.js';

/** The flow of an edge that no aspect states: the source reads columns of the target. Only impact follows it. */
export const IMPLIED = 2;

/** 1 if the target is upstream of the source, -1 if it is downstream, 0 if the edge is not lineage. */
export type Flow = 1 | -1 | 0 | typeof IMPLIED;

export interface StatedEdge {
  readonly source: string;
  readonly target: string;
  readonly name: string;
  readonly via?: string;
  readonly flow: Flow;
}

export function statesEdges(aspect: AspectSpec): boolean {
  return !aspect.timeseries && (aspect.relationships.length > 0 || statesColumnLinks(aspect.name));
}

/** The edges that one value of an aspect states. The same edge may come more than once. */
export function statedEdges(urn: string, entity: EntitySpec, aspect: AspectSpec, value: JsonObject): StatedEdge[] {
  const annotated: StatedEdge[] = [];
  for (const field of aspect.relationships) addAnnotated(annotated, urn, entity, field, value);
  if (!statesColumnLinks(aspect.name)) return annotated;
  const betweenColumns = columnLinks(urn, aspect.name, value).map(({ upstream, downstream, via }): StatedEdge => {
    const flow = isColumn(upstream) && isColumn(downstream) ? 1 : 0;
    return { source: downstream, target: upstream, name: COLUMN_RELATIONSHIP, via, flow };
  });
  return [...annotated, ...betweenColumns, ...impliedEdges(urn, annotated, betweenColumns)];
}

/** Some connectors link the columns of two entities, and not the entities. A job that does so lies between the two. */
function impliedEdges(
  urn: string,
  annotated: readonly StatedEdge[],
  betweenColumns: readonly StatedEdge[],
): StatedEdge[] {
  if (betweenColumns.length === 0) return [];
  const linked = new Set(
    annotated.flatMap(({ source, target, flow }) =>
      flow === 0 ? [] : flow === 1 ? `${source}\0${target}` : `${target}\0${source}`,
    ),
  );
  const implied: StatedEdge[] = [];
  const link = (source: string, target: string): void => {
    if (source === target || linked.has(`${source}\0${target}`)) return;
    linked.add(`${source}\0${target}`);
    implied.push({ source, target, name: 'ReadsColumnsOf', flow: IMPLIED });
  };
  for (const { source, target, via } of betweenColumns) {
    const output = assetOf(source);
    const reader = via === urn ? urn : output;
    link(reader, assetOf(target));
    link(output, reader);
  }
  return implied;
}

function addAnnotated(
  edges: StatedEdge[],
  source: string,
  entity: EntitySpec,
  field: RelationshipField,
  value: JsonObject,
): void {
  const targets = field.valuesIn(value);
  if (targets.length === 0) return;
  const vias = field.via?.valuesIn(value) ?? [];
  for (const [at, target] of targets.entries()) {
    if (!isUrn(target)) continue;
    const via = vias.length === targets.length ? vias[at] : undefined;
    const flow = flowOf(entity, field, entityTypeOf(target));
    edges.push({ source, target, name: field.name, via: isUrn(via) ? via : undefined, flow });
  }
}

/** As in DataHub, lineage is a property of source type, name and target type, and the first field to claim those decides. */
function flowOf(entity: EntitySpec, field: RelationshipField, targetType: string): Flow {
  const claimant = lineageFields(entity, field.name).find(({ entityTypes }) => entityTypes.includes(targetType));
  const { isLineage, isUpstream } = claimant ?? field;
  if (!isLineage) return 0;
  return isUpstream ? 1 : -1;
}

const lineageFieldsByEntity = new WeakMap<EntitySpec, RelationshipField[]>();

/** The fields, in any aspect of the entity type, that mark this relationship as lineage. */
export function lineageFields(entity: EntitySpec, name: string): RelationshipField[] {
  let fields = lineageFieldsByEntity.get(entity);
  if (!fields) {
    fields = [...entity.aspects.values()].flatMap(({ relationships }) => relationships.filter((it) => it.isLineage));
    lineageFieldsByEntity.set(entity, fields);
  }
  return fields.filter((field) => field.name === name);
}

/** Whether the model puts entities of this type at either end of some lineage. */
export function hasLineage(model: Model, entityType: string): boolean {
  if (entityType === COLUMN_TYPE) return true;
  return [...model.entities.values()].some(({ name, aspects }) =>
    [...aspects.values()]
      .flatMap(({ relationships }) => relationships.filter(({ isLineage }) => isLineage))
      .some(({ entityTypes }) => name === entityType || entityTypes.length === 0 || entityTypes.includes(entityType)),
  );
}

function isUrn(value: Json | undefined): value is string {
  return typeof value === 'string' && value.startsWith('urn:');
}
