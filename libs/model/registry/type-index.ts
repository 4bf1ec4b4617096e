import type { NamedType, Type } from '#model/pdl';
import type { ResolvedType } from './model.js';

/** The named types of one model. They are linked already, so every reference resolves and no typeref is circular. */
export class TypeIndex {
  readonly byName: ReadonlyMap<string, NamedType>;

  constructor(types: readonly NamedType[]) {
    this.byName = new Map(types.map((type) => [type.name, type]));
  }

  named(name: string): NamedType {
    const type = this.byName.get(name);
    if (!type) throw new Error(`the model has no type named ${name}`);
    return type;
  }

  resolve(start: Type): ResolvedType {
    let type: Type | NamedType = start;
    while (type.kind === 'reference' || type.kind === 'typeref') {
      type = type.kind === 'reference' ? this.named(type.name) : type.target;
    }
    return type;
  }

  /** The full name of the typeref that makes values of this type URNs. */
  urnTyperef(start: Type): string | undefined {
    for (let type = start; type.kind === 'reference';) {
      const named = this.named(type.name);
      if (named.kind !== 'typeref') break;
      if (named.name.endsWith('Urn')) return this.resolve(type).kind === 'string' ? named.name : undefined;
      type = named.target;
    }
    return undefined;
  }
}

/** Whether a type holds one value, and no fields, items or members. */
export function isLeaf({ kind }: ResolvedType): boolean {
  return kind !== 'record' && kind !== 'array' && kind !== 'map' && kind !== 'union';
}
