import { isJsonObject, type Json, type JsonObject } from '#base/json';
import type { Field, Type } from '#model/pdl';
import type { Model, ResolvedType } from '#model/registry';

const AUDIT_STAMP = 'com.linkedin.common.AuditStamp';

/** What the schema says about one place in a value. Beneath an unknown field it says nothing. */
export class Shape {
  constructor(
    readonly type: ResolvedType | undefined,
    private readonly model: Pick<Model, 'resolve'>,
    private readonly stamp: JsonObject,
  ) {}

  member(name: string): Shape {
    switch (this.type?.kind) {
      case 'record':
        return this.of(this.type.fields.find((field) => field.name === name)?.type);
      case 'union':
        return this.of(this.type.members.find((member) => member.key === name)?.type);
      case 'map':
        return this.of(this.type.values);
      default:
        return this.of(undefined);
    }
  }

  item(): Shape {
    return this.of(this.type?.kind === 'array' ? this.type.items : undefined);
  }

  /** A new container for this place. A record gets the arrays and audit stamps that it cannot be without. */
  empty(): JsonObject | Json[] {
    if (this.type?.kind === 'array') return [];
    const record: JsonObject = {};
    for (const { name } of this.requiredFields()) {
      const { type } = this.member(name);
      if (type?.kind === 'array') record[name] = [];
      else if (isAuditStamp(type)) record[name] = { ...this.stamp };
    }
    return record;
  }

  /** Gives a list of glossary terms that a patch set whole the `auditStamp` it requires; the one it replaces if any. */
  restamp(value: Json | undefined, replaced: Json | undefined): void {
    if (!isJsonObject(value) || this.type?.kind !== 'record') return;
    const before = isJsonObject(replaced) ? replaced : {};
    if (value.terms && this.requiredFields().some(({ name }) => name === 'auditStamp')) {
      value.auditStamp ??= before.auditStamp ?? { ...this.stamp };
    }
    this.member('glossaryTerms').restamp(value.glossaryTerms, before.glossaryTerms);
  }

  /** An item of an array of URNs, from the forms that DataHub's patch builders send: the bare URN, or an edge to it. */
  scalarItem(value: Json): Json {
    const text = isJsonObject(value) ? value.destinationUrn : value;
    return typeof text === 'string' && ['string', 'union'].includes(this.type?.kind ?? '')
      ? this.fromText(text)
      : value;
  }

  /** The value that a path segment stands for here. */
  fromText(text: string): Json {
    switch (this.type?.kind) {
      case 'union':
        return { string: text };
      case 'boolean':
        return text === 'true' || (text === 'false' ? false : text);
      case 'int':
      case 'long':
      case 'float':
      case 'double':
        if (/^-?\d+$/.test(text) && !Number.isSafeInteger(Number(text))) return BigInt(text);
        return text.trim() !== '' && Number.isFinite(Number(text)) ? Number(text) : text;
      default:
        return text;
    }
  }

  private requiredFields(): readonly Field[] {
    return this.type?.kind === 'record' ? this.type.fields.filter((f) => !f.optional && f.default === undefined) : [];
  }

  private of(type: Type | undefined): Shape {
    return new Shape(type && this.model.resolve(type), this.model, this.stamp);
  }
}

function isAuditStamp(type: ResolvedType | undefined): boolean {
  return type?.kind === 'record' && type.name === AUDIT_STAMP;
}
