import { createHash } from 'node:crypto';
import { isJsonObject, memberOf, type Json, type JsonObject } from '#base/json';
import type { Type } from '#model/pdl';
import type { AspectSpec, Model, ResolvedType } from '#model/registry';
import { canonicalText, columnListOf, isStampField, keyFieldOf, mirrorOf } from '#core/diff';
import { patchKeysOf } from '#core/patch';

/** A value taken apart: what it is by itself, and what it holds, by key. */
export interface Split {
  /** All of a plain field, the key fields of a list's record, and otherwise an empty container. */
  readonly own: Json;
  readonly parts: ReadonlyMap<string, Json>;
}

/** Lists that are one answer, in which the union of two sources' items would be nobody's. */
const WHOLE_LISTS = new Set([
  'domains/domains',
  'structuredProperties/properties/values',
  'browsePathsV2/path',
  'schemaMetadata/foreignKeys/sourceFields',
  'schemaMetadata/foreignKeys/foreignFields',
  'druidTableSpec/clusterKeys',
]);
const NUMBERS = new Set(['int', 'long', 'float', 'double']);
const AUDIT_STAMP = 'com.linkedin.common.AuditStamp';
const NO_PARTS: ReadonlyMap<string, Json> = new Map();

const tops = new WeakMap<AspectSpec, Place>();

/** One place in an aspect's schema, and how a value there divides into items. Unions and unknown fields are plain fields. */
export class Place {
  readonly kind: 'field' | 'list' | 'map' | 'record';
  /** An item of a list. */
  readonly isListed: boolean;
  /** Says when or by whom the rest was written. Nobody holds it against a later write, and it keeps nothing alive. */
  readonly isStamp: boolean;
  /** A column that a table declares. An edit inside it does not outlive it. */
  readonly isDeclaredColumn: boolean;
  /** The field that a mutator derives from the others, and that nobody states. */
  readonly mirror?: string;
  private readonly inner = new Map<string, Place>();

  static top(model: Model, aspect: AspectSpec): Place {
    const place = tops.get(aspect) ?? new Place(model, aspect, aspect.record, []);
    tops.set(aspect, place);
    return place;
  }

  private constructor(
    private readonly model: Model,
    private readonly aspect: AspectSpec,
    private readonly type: ResolvedType | undefined,
    /** The names of the record fields that lead here. */
    private readonly fields: readonly string[],
    parent?: Place,
  ) {
    this.isListed = parent?.kind === 'list';
    this.isStamp = parent?.kind === 'record' && this.holdsStamp();
    this.isDeclaredColumn = this.isListed && fields.join('/') === columnListOf(aspect.name);
    this.mirror = parent ? undefined : mirrorOf(aspect.name);
    this.kind = this.isStamp ? 'field' : this.kindByType();
  }

  /** The fields that a record here cannot be without. */
  get required(): string[] {
    const fields = this.type?.kind === 'record' && this.kind === 'record' ? this.type.fields : [];
    return fields.filter((field) => !field.optional && field.default === undefined).map(({ name }) => name);
  }

  part(key: string): Place {
    const { type } = this;
    const field = type?.kind === 'record' ? type.fields.find(({ name }) => name === key) : undefined;
    const name = field?.name ?? '';
    let place = this.inner.get(name);
    if (!place) {
      const held: Type | undefined =
        type?.kind === 'array' ? type.items : type?.kind === 'map' ? type.values : field?.type;
      const fields = type?.kind === 'record' ? [...this.fields, name] : this.fields;
      place = new Place(this.model, this.aspect, held && this.model.resolve(held), fields, this);
      this.inner.set(name, place);
    }
    return place;
  }

  split(value: Json): Split {
    if (this.kind === 'list' && Array.isArray(value)) return { own: [], parts: this.byKey(value) };
    if (this.kind === 'field' || !isJsonObject(value)) return { own: value, parts: NO_PARTS };
    const keyFields = this.isListed ? this.keyFieldsOf(value) : [];
    if (!keyFields) return { own: value, parts: NO_PARTS };
    const [own, parts] = [{} as JsonObject, new Map<string, Json>()];
    for (const [name, part] of Object.entries(value)) {
      if (keyFields.includes(name)) own[name] = part;
      else if (part !== undefined && name !== this.mirror) parts.set(name, part);
    }
    return { own, parts };
  }

  join({ own, parts }: Split): Json {
    if (parts.size === 0) return own;
    if (Array.isArray(own)) return [...own, ...parts.values()];
    return isJsonObject(own) ? { ...own, ...Object.fromEntries(parts) } : own;
  }

  /** Items that share a key are told apart by their order. */
  private byKey(items: readonly Json[]): Map<string, Json> {
    const place = this.part('');
    const [parts, counts] = [new Map<string, Json>(), new Map<string, number>()];
    for (const item of items) {
      const shared = place.keyOf(item);
      let [key, count] = [shared, counts.get(shared) ?? 1];
      while (parts.has(key)) key = `${shared} #${++count}`;
      if (count > 1) counts.set(shared, count);
      parts.set(key, item);
    }
    return parts;
  }

  private keyOf(item: Json): string {
    const fields = this.kind === 'record' && isJsonObject(item) ? this.keyFieldsOf(item) : undefined;
    if (!fields) return keyText(item);
    return fields.map((field) => keyText(field.split('␟').reduce<Json | undefined>(memberOf, item))).join(' ');
  }

  /** As patches key it, or else as diffs do. A record that has no key is its own. */
  private keyFieldsOf(item: JsonObject): readonly string[] | undefined {
    const declared = patchKeysOf(this.aspect.name, this.fields);
    if (!declared) {
      const field = keyFieldOf(item);
      return field === undefined ? undefined : [field];
    }
    // Every custom role has one of these two types.
    const hasRole = declared[0] === 'owner' && item.typeUrn && (item.type === 'CUSTOM' || item.type === 'NONE');
    return hasRole ? [...declared, 'typeUrn'] : declared;
  }

  private kindByType(): Place['kind'] {
    const { type } = this;
    if (type?.kind === 'record' || type?.kind === 'map') return type.kind;
    if (type?.kind !== 'array' || this.isListed) return 'field';
    const isVector = NUMBERS.has(this.model.resolve(type.items).kind);
    return isVector || WHOLE_LISTS.has([this.aspect.name, ...this.fields].join('/')) ? 'field' : 'list';
  }

  private holdsStamp(): boolean {
    const { type, fields, aspect } = this;
    if (fields.length === 1 && fields[0] === aspect.clockField) return true;
    if (type?.kind === 'record' && type.name === AUDIT_STAMP) return true;
    return isStampField(fields.at(-1) ?? '') && (type?.kind === 'record' || type?.kind === 'long');
  }
}

function keyText(value: Json | undefined): string {
  if (value === undefined || value === null) return '';
  if (typeof value !== 'object') return String(value);
  if (Array.isArray(value) && value.every((each) => typeof each === 'string')) return value.join(', ');
  return digestOf(canonicalText(value));
}

export function digestOf(text: string): string {
  return createHash('sha256').update(text).digest('base64url').slice(0, 22);
}
