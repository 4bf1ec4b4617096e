import type { Json, JsonObject } from '#base/json';
import { encodeUrnPart, entityTypeOf, formatUrn } from '#base/urn';
import type { DescriptionField, Owner } from '../registry/entity-view.js';

/** Every edit is a patch that names only what it changes, so two people's edits of one aspect both survive. */
export interface Patch {
  readonly urn: string;
  readonly aspectName: string;
  readonly operations: readonly Operation[];
  /** The fields by which a path addresses the items of an array, where DataHub's usual ones will not do. */
  readonly arrayPrimaryKeys?: Readonly<Record<string, readonly string[]>>;
  /** The version that the aspect must have, or -1 if it must be absent. */
  readonly ifVersion?: number;
}

/** An aspect that is written only if it is absent. */
interface Creation {
  readonly urn: string;
  readonly aspectName: string;
  readonly value: JsonObject;
}

export type Edit = Patch | Creation;

interface Operation {
  readonly op: 'add' | 'remove';
  readonly path: string;
  readonly value?: Json;
}

/** An entity, or with a `fieldPath` one of its columns. */
export interface Subject {
  readonly urn: string;
  readonly fieldPath?: string;
}

export type LabelKind = 'tag' | 'glossaryTerm';

const LABELS = {
  tag: { aspectName: 'globalTags', list: 'tags', key: 'tag' },
  glossaryTerm: { aspectName: 'glossaryTerms', list: 'terms', key: 'urn' },
} as const;

function pointer(segments: readonly string[]): string {
  return segments.map((segment) => `/${segment.replaceAll('~', '~0').replaceAll('/', '~1')}`).join('');
}

function operation(op: Operation['op'], segments: readonly string[], value: Json): Operation {
  return op === 'add' ? { op, path: pointer(segments), value } : { op, path: pointer(segments) };
}

function columnPatch(urn: string, fieldPath: string, op: Operation['op'], segments: string[], value: Json): Patch {
  const operations = [operation(op, ['editableSchemaFieldInfo', fieldPath, ...segments], value)];
  return { urn, aspectName: 'editableSchemaMetadata', operations };
}

export function labelPatch({ urn, fieldPath }: Subject, op: Operation['op'], kind: LabelKind, label: string): Patch {
  const { aspectName, list, key } = LABELS[kind];
  if (fieldPath !== undefined) return columnPatch(urn, fieldPath, op, [aspectName, list, label], { [key]: label });
  return { urn, aspectName, operations: [operation(op, [list, label], { [key]: label })] };
}

export function ownerPatch(urn: string, op: Operation['op'], { owner, type, typeUrn }: Owner): Patch {
  return {
    urn,
    aspectName: 'ownership',
    operations: [operation(op, ['owners', owner, type, typeUrn ?? ''], { owner, type, ...(typeUrn && { typeUrn }) })],
    // Every custom role has the type CUSTOM.
    arrayPrimaryKeys: { owners: ['owner', 'type', 'typeUrn'] },
  };
}

export function descriptionPatch(urn: string, { aspectName, field, required }: DescriptionField, text: string): Patch {
  const fields = Object.entries({ ...required, [field]: text });
  return { urn, aspectName, operations: fields.map(([name, value]) => operation('add', [name], value ?? null)) };
}

export function columnDescriptionPatch(urn: string, fieldPath: string, text: string): Patch {
  return columnPatch(urn, fieldPath, 'add', ['description'], text);
}

/** A tag with this URN may exist under another name, which it keeps. */
export function newTag(name: string): Creation {
  return { urn: formatUrn('tag', [encodeUrnPart(name)]), aspectName: 'tagProperties', value: { name } };
}

export function proposalOf(edit: Edit): object {
  const target = { entityType: entityTypeOf(edit.urn), entityUrn: edit.urn, aspectName: edit.aspectName };
  if ('value' in edit)
    return { ...target, changeType: 'CREATE', headers: { 'If-None-Match': '*' }, aspect: { json: edit.value } };
  const { operations, arrayPrimaryKeys, ifVersion } = edit;
  const headers = ifVersion === undefined ? {} : { 'If-Version-Match': String(ifVersion) };
  const json = arrayPrimaryKeys ? { patch: operations, arrayPrimaryKeys } : operations;
  return { ...target, changeType: 'PATCH', headers, aspect: { json } };
}
