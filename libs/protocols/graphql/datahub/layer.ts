import { unlessFailure } from '#base/errors';
import { memberOf, type Json, type JsonObject } from '#base/json';
import { partsOf } from '#base/urn';
import type { EntitySpec } from '#model/registry';
import type { DraftField, DraftFields, Resolver } from '../draft.js';
import type { EntityRef } from '../reads.js';
import { holderOf } from './holder.js';

/** A name stands for the generated field of that name, and `undefined` for no field. */
export type Fields = Readonly<Record<string, DraftField | string | undefined>>;

/** One topic's part of DataHub's schema. A field takes the place of a generated one of the same name. */
export interface Layer {
  /** In GraphQL's notation. Their fields resolve from the members of the object that is given for them. */
  readonly types?: string;
  /** By the name of a generated type, or `Query` or `Mutation`. */
  readonly fields?: Readonly<Record<string, Fields>>;
  /** For each entity type, those of custom models too. */
  readonly entityFields?: (entity: EntitySpec, generated: DraftFields) => Fields;
}

export function field(type: string, resolve: Resolver, args?: string): DraftField {
  return { type, resolve, args };
}

/** What a record stores at a dotted path, as it is or converted. */
export function stored(type: string, path: string, convert: (value: never) => unknown = (value) => value): DraftField {
  const steps = path.split('.');
  return field(type, (record: JsonObject) => {
    const value = steps.reduce<Json | undefined>(memberOf, record);
    return value == null ? null : convert(value as never);
  });
}

/** The same of an entity's aspect, whose name starts the path. */
export function inAspect(type: string, path: string, convert?: (value: never) => unknown): DraftField {
  const [aspectName = ''] = path.split('.');
  const { resolve } = stored(type, path, convert);
  return field(type, async (entity: EntityRef, args, reads, info) =>
    resolve({ [aspectName]: await reads.value(entity, aspectName) } as never, args, reads, info),
  );
}

/** Null for an entity that the caller may not read, as its aspects are. With an error, DataHub's clients drop the whole reply. */
export function unlessHidden(own: DraftField): DraftField {
  return { ...own, resolve: (...given) => unlessFailure('forbidden', Promise.resolve(own.resolve(...given))) };
}

export const refer = (urn: string): EntityRef => ({ urn });
export const referAll = (urns: readonly string[]): EntityRef[] => urns.map(refer);

/** A `SchemaFieldRef`, from the URN of a column. */
export function columnRef(column: string): object {
  const [urn, path] = partsOf(column);
  return { urn, path };
}

export const ASSOCIATED_URN = field('String', (_record, _args, _reads, info) => holderOf(info)?.urn);
