import { isJsonObject, memberOf, type Json, type JsonObject } from '#base/json';
import { assetOf, entityTypeOf } from '#base/urn';
import type { StoredEntity } from '#core/profile';
import type { Type } from '#model/pdl';
import type { AspectSchema, ModelSchema } from '../api/model.js';
import { blankValue } from '../aspect-form/blank-value.js';
import { operation, type Operation, type Patch } from '../editing/patches.js';
import type { Stamp } from '../editing/stamp.js';

export interface Edge {
  readonly upstream: string;
  readonly downstream: string;
}

export type Side = keyof Edge;

export const SIDES = ['upstream', 'downstream'] as const;

/** A list in an aspect whose items are lineage edges. */
interface EdgeList {
  readonly aspect: AspectSchema;
  readonly list: string;
  /** The field of an item that holds the other end. None if the item is that URN. */
  readonly key?: string;
  readonly entityTypes: readonly string[];
}

/** The first of an upstream's kinds is `COPY`, which can say that the two are one asset. */
const ITEM_FIELDS = new Map([['upstreamLineage', { type: 'TRANSFORMED' }]]);

const otherSide = (side: Side): Side => (side === 'upstream' ? 'downstream' : 'upstream');

/** Where an entity of this type states what lies on that side of it. Deprecated fields come last. */
function edgeLists(model: ModelSchema, entityType: string, side: Side): EdgeList[] {
  const isDeprecated = ({ aspect, list }: EdgeList): number =>
    Number(Boolean(aspect.record.fields.find(({ name }) => name === list)?.properties?.deprecated));
  return model
    .aspectsOf(entityType)
    .flatMap((aspect) =>
      aspect.relationships.flatMap(({ path: [list = '', star, key, deeper], isLineage, isUpstream, entityTypes }) =>
        isLineage && isUpstream === (side === 'upstream') && star === '*' && !deeper
          ? { aspect, list, key, entityTypes }
          : [],
      ),
    )
    .sort((a, b) => isDeprecated(a) - isDeprecated(b));
}

const accepts = ({ entityTypes }: EdgeList, entityType: string): boolean =>
  entityTypes.length === 0 || entityTypes.includes(entityType);

/** The entity types that the model allows on that side of this one, whichever of the two states it. */
export function typesOnSide(model: ModelSchema, entityType: string, side: Side): string[] {
  const own = edgeLists(model, entityType, side);
  return model.definition.entities
    .map(({ name }) => name)
    .filter(
      (other) =>
        own.some((list) => accepts(list, other)) ||
        edgeLists(model, other, otherSide(side)).some((list) => accepts(list, entityType)),
    );
}

export function additionOf(model: ModelSchema, edge: Edge, stamp: Stamp): Patch {
  for (const side of SIDES) {
    const [urn, other] = [edge[otherSide(side)], edge[side]];
    const found = edgeLists(model, entityTypeOf(urn), side).find((list) => accepts(list, entityTypeOf(other)));
    if (!found) continue;
    const type = itemType(model, found);
    const blank = type && blankValue(model, type, stamp);
    const required = { ...(isJsonObject(blank) && blank), ...ITEM_FIELDS.get(found.aspect.name) };
    const item = found.key === undefined ? other : { ...required, [found.key]: other };
    return listPatch(model, urn, found, [operation('add', [found.list, other], item)]);
  }
  throw new Error(
    `The model has no lineage from a ${entityTypeOf(edge.upstream)} to a ${entityTypeOf(edge.downstream)}.`,
  );
}

/** Removes the edge wherever either end states it, and with it the column lineage that runs along it. */
export function removalOf(model: ModelSchema, ends: Readonly<Record<Side, StoredEntity>>): Patch[] {
  return SIDES.flatMap((side) => {
    const [{ urn, aspects }, other] = [ends[otherSide(side)], ends[side].urn];
    return edgeLists(model, entityTypeOf(urn), side).flatMap((found) => {
      const { aspect, list, key } = found;
      const items = itemsOf(aspects[aspect.name], list);
      if (!items.some((item) => (key === undefined ? item : memberOf(item, key)) === other)) return [];
      const columns = columnRemovals(aspects[aspect.name], side, other);
      return [listPatch(model, urn, found, [operation('remove', [list, other]), ...columns])];
    });
  });
}

function itemsOf(value: Json | undefined, list: string): Json[] {
  const items = memberOf(value, list);
  return Array.isArray(items) ? items : [];
}

function columnRemovals(value: JsonObject | undefined, side: Side, other: string): Operation[] {
  return itemsOf(value, 'fineGrainedLineages').flatMap((entry) => {
    const textOf = (name: string): string => [memberOf(entry, name)].find((it) => typeof it === 'string') ?? 'NONE';
    const endsOf = (each: Side): string[] =>
      itemsOf(entry, `${each}s`)
        .filter((end) => typeof end === 'string')
        .filter((end) => each !== side || assetOf(end) === other);
    return endsOf('downstream').flatMap((downstream) =>
      endsOf('upstream').map((upstream) =>
        operation('remove', [
          'fineGrainedLineages',
          textOf('transformOperation'),
          downstream,
          textOf('query'),
          upstream,
        ]),
      ),
    );
  });
}

function itemType(model: ModelSchema, { aspect, list }: EdgeList): Type | undefined {
  const field = aspect.record.fields.find(({ name }) => name === list);
  const type = field && model.resolve(field.type);
  return type?.kind === 'array' ? type.items : undefined;
}

function listPatch(model: ModelSchema, urn: string, found: EdgeList, operations: Operation[]): Patch {
  const type = itemType(model, found);
  const isRecord = type && model.resolve(type)?.kind === 'record';
  const arrayPrimaryKeys = { [found.list]: isRecord && found.key !== undefined ? [found.key] : [] };
  return { urn, aspectName: found.aspect.name, operations, arrayPrimaryKeys };
}
