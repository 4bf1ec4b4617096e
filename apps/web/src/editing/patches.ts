import { jsonPointer, type Json, type JsonObject } from '#base/json';
import { entityTypeOf } from '#base/urn';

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
export interface Creation {
  readonly urn: string;
  readonly aspectName: string;
  readonly value: JsonObject;
  /** Whether the edit goes on if the aspect exists, or fails. */
  readonly mayExist?: boolean;
}

/** Deletes an aspect. If that is the key, the entity goes. */
export interface Deletion {
  readonly urn: string;
  readonly deletes: string;
  readonly ifVersion?: number;
}

/** Takes back what people stated at these paths of `?sources=true`, so that the sources' values stand again. */
export interface Withdrawal {
  readonly urn: string;
  readonly aspectName: string;
  readonly withdraws: readonly (readonly string[])[];
}

export type Edit = Patch | Creation | Deletion | Withdrawal;

export interface Operation {
  readonly op: 'add' | 'remove' | 'replace' | 'test';
  readonly path: string;
  readonly value?: Json;
}

export function operation(op: Operation['op'], segments: readonly string[], value?: Json): Operation {
  return op === 'remove' ? { op, path: jsonPointer(segments) } : { op, path: jsonPointer(segments), value };
}

/** Sets these fields of an aspect, removes those that are `undefined`, and leaves the others. */
export function fieldsPatch(urn: string, aspectName: string, fields: JsonObject): Patch {
  const operations = Object.entries(fields).map(([name, value]) =>
    operation(value === undefined ? 'remove' : 'add', [name], value),
  );
  return { urn, aspectName, operations };
}

export function proposalOf(edit: Edit): object {
  const target = { entityType: entityTypeOf(edit.urn), entityUrn: edit.urn };
  if ('value' in edit) {
    const headers = edit.mayExist ? { 'If-None-Match': '*' } : {};
    return { ...target, aspectName: edit.aspectName, changeType: 'CREATE', headers, aspect: { json: edit.value } };
  }
  if ('withdraws' in edit) {
    const headers = { 'Withdraw-Edits': JSON.stringify(edit.withdraws) };
    return { ...target, aspectName: edit.aspectName, changeType: 'PATCH', headers, aspect: { json: [] } };
  }
  const headers = edit.ifVersion === undefined ? {} : { 'If-Version-Match': String(edit.ifVersion) };
  if ('deletes' in edit) return { ...target, aspectName: edit.deletes, changeType: 'DELETE', headers };
  const { aspectName, operations, arrayPrimaryKeys } = edit;
  const json = arrayPrimaryKeys ? { patch: operations, arrayPrimaryKeys, forceGenericPatch: true } : operations;
  return { ...target, aspectName, changeType: 'PATCH', headers, aspect: { json } };
}
