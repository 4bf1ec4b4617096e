import type { Json } from '#base/json';
import { encodeUrnPart, formatUrn } from '#base/urn';
import type { Label, Place, Statements } from '#core/api';
import type { Owner } from '../registry/entity-view.js';
import { fieldsPatch, operation, type Creation, type Operation, type Patch } from './patches.js';
import { stampNow } from './stamp.js';

/** An entity, or with a `fieldPath` one of its columns. */
export interface Subject {
  readonly urn: string;
  readonly fieldPath?: string;
}

export const LABELS = {
  tag: { noun: 'tag', aspect: 'globalTags', list: 'tags', key: 'tag' },
  glossaryTerm: { noun: 'term', aspect: 'glossaryTerms', list: 'terms', key: 'urn' },
} as const;

export type LabelKind = keyof typeof LABELS;

export const COLUMN_EDITS = 'editableSchemaMetadata';

/** The path of something in a place, which may be a column's entry. */
export function pathIn({ aspect, fieldPath }: Place, ...segments: string[]): string[] {
  if (fieldPath === undefined) return segments;
  return [aspect === COLUMN_EDITS ? 'editableSchemaFieldInfo' : 'fields', fieldPath, ...segments];
}

export function patchAt(place: Place, op: Operation['op'], path: readonly string[], value?: Json): Patch {
  return { urn: place.urn, aspectName: place.aspect, operations: [operation(op, path, value)] };
}

export function labelPath(place: Place, kind: LabelKind, label: string): string[] {
  const { aspect, list } = LABELS[kind];
  return place.fieldPath === undefined ? [list, label] : pathIn(place, aspect, list, label);
}

export function addLabel({ urn, fieldPath }: Subject, kind: LabelKind, label: string): Patch {
  const { aspect, key } = LABELS[kind];
  const place = { urn, fieldPath, aspect: fieldPath === undefined ? aspect : COLUMN_EDITS };
  return patchAt(place, 'add', labelPath(place, kind, label), { [key]: label });
}

/** Here and below, an item is removed from every place that states it, or it would still show. */
export function removeLabel(kind: LabelKind, { urn, from }: Label): Patch[] {
  return from.map((place) => patchAt(place, 'remove', labelPath(place, kind, urn)));
}

/** A tag with this URN may exist under another name, which it keeps. */
export function newTag(name: string): Creation {
  return { urn: formatUrn('tag', [encodeUrnPart(name)]), aspectName: 'tagProperties', value: { name }, mayExist: true };
}

export function ownerPatch(urn: string, op: 'add' | 'remove', { owner, type, typeUrn }: Owner): Patch {
  return {
    urn,
    aspectName: 'ownership',
    operations: [operation(op, ['owners', owner, type, typeUrn ?? ''], { owner, type, ...(typeUrn && { typeUrn }) })],
    // Every custom role has the type CUSTOM.
    arrayPrimaryKeys: { owners: ['owner', 'type', 'typeUrn'] },
  };
}

export function removeOwner(owner: Statements['owners'][number]): Patch[] {
  return owner.from.map(({ urn }) => ownerPatch(urn, 'remove', owner));
}

export function removeDomain({ urn, from }: Label): Patch[] {
  return from.map((place) => patchAt(place, 'remove', ['domains', urn]));
}

/** The new domain takes the place of those that the asset has, under any of its names. */
export function assignDomain(urn: string, current: readonly Label[], domain: string): Patch[] {
  const holders = current.flatMap(({ from }) => from.map((place) => place.urn));
  return [...new Set(holders.length > 0 ? holders : [urn])].map((name) =>
    fieldsPatch(name, 'domains', { domains: [domain] }),
  );
}

export interface Deprecation {
  readonly note: string;
  readonly replacement?: string;
}

export function deprecate(urn: string, { note, replacement }: Deprecation): Patch {
  return fieldsPatch(urn, 'deprecation', { deprecated: true, note, replacement, actor: stampNow().actor });
}

/** It writes a value, because a source would send a deleted aspect again. */
export function liftDeprecation(urn: string): Patch {
  return fieldsPatch(urn, 'deprecation', { deprecated: false });
}

export function setRetired(urn: string, removed: boolean): Patch {
  return fieldsPatch(urn, 'status', { removed });
}
