import { ok, refused, type Result } from '#base/errors';
import type { Json } from '#base/json';
import { entityTypeOf } from '#base/urn';
import type { Model } from '#model/registry';
import type { AssetColumn, Place } from '#core/api';
import {
  columnEditPlace,
  descriptionAspectOf,
  descriptionFieldOf,
  isRequired,
  requiredBesideDescription,
} from '#core/profile';
import type { Asset } from './assets.js';
import type { ListField } from './cells.js';
import type { Item } from './items.js';

/** One step of a patch of one aspect. Without a value it removes. */
export interface Operation {
  readonly urn: string;
  readonly aspectName: string;
  readonly path: readonly string[];
  readonly value?: Json;
}

/** What a row is about. */
export interface Subject {
  readonly asset: Asset;
  readonly column?: AssetColumn;
}

const LISTS = { owners: 'ownership', tags: 'globalTags', terms: 'glossaryTerms' };
const COLUMN_LISTS: Readonly<Record<string, string>> = {
  schemaMetadata: 'fields',
  editableSchemaMetadata: 'editableSchemaFieldInfo',
};

export function addition(subject: Subject, field: ListField, item: Item): Operation {
  const { asset, column } = subject;
  const place = column ? columnEditPlace(column, asset.urn) : { urn: asset.urn, aspect: LISTS[field] };
  return { ...atItem(place, field, item), value: item.value };
}

/** An item shows for as long as any name or spelling states it. */
export function removals(field: ListField, item: Item): Operation[] {
  return item.from.map((place) => atItem(place, field, item));
}

export function describing(model: Model, { asset, column }: Subject, text: string): Result<Operation[]> {
  if (column) return ok([{ ...atDescription(columnEditPlace(column, asset.urn)), value: text }]);
  const place = descriptionPlace(model, asset);
  if (!place) return refused(`a ${entityTypeOf(asset.urn)} has no description`);
  const { urn, aspect: aspectName } = place;
  const isNew = asset.versions[urn]?.[aspectName] === undefined;
  const required = Object.entries(isNew ? requiredBesideDescription(model.aspects.get(aspectName), urn) : {});
  return ok([
    ...required.map(([field, value]) => ({ urn, aspectName, path: [field], value })),
    { ...atDescription(place), value: text },
  ]);
}

/** Takes away what a person wrote. A source's text can only be written over, so for that there are none. */
export function undescribing(model: Model, { asset, column }: Subject): Operation[] {
  const { edited, from = [] } = (column ?? asset.statements).description ?? {};
  const isOwn = ({ aspect }: Place): boolean => !column && aspect === descriptionPlace(model, asset)?.aspect;
  return (edited ? from : from.filter(isOwn)).map((place) => {
    const mustStay = !column && isRequired(model.aspects.get(place.aspect), descriptionFieldOf(place.aspect));
    return { ...atDescription(place), value: mustStay ? '' : undefined };
  });
}

/** Over the edit that shows now, if there is one. */
function descriptionPlace(model: Model, { urn, statements: { description } }: Asset): Place | undefined {
  if (description?.edited) return description.from[0];
  const entity = model.entity(entityTypeOf(urn));
  const aspect = entity && descriptionAspectOf(entity, description?.from[0]?.aspect);
  return aspect === undefined ? undefined : { urn, aspect };
}

function atDescription(place: Place): Operation {
  return at(place, [descriptionFieldOf(place.aspect)]);
}

function atItem(place: Place, field: ListField, { urn, value }: Item): Operation {
  if (field === 'owners') return at(place, [field, urn, value.type as string, (value.typeUrn ?? '') as string]);
  return at(place, [...(place.fieldPath === undefined ? [] : [LISTS[field]]), field, urn]);
}

function at({ urn, aspect: aspectName, fieldPath }: Place, path: readonly string[]): Operation {
  const column = fieldPath === undefined ? [] : [COLUMN_LISTS[aspectName] ?? '', fieldPath];
  return { urn, aspectName, path: [...column, ...path] };
}
