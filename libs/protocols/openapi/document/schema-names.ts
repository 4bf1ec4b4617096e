import { simpleName } from '#model/pdl';
import type { Model } from '#model/registry';

/** DataHub's rule: the first letter in upper case, or the first two if the third is not a lower-case one. */
export function capitalized(name: string): string {
  const length = /^..[^a-z]/.test(name) ? 2 : 1;
  return name.slice(0, length).toUpperCase() + name.slice(length);
}

/** What the document calls each part of a model. No two parts share a name. */
export interface SchemaNames {
  readonly entity: (name: string) => string;
  /** By full name. An aspect's record is named after the aspect, and any other type keeps its simple name if it can. */
  readonly type: (fullName: string) => string;
  /** The record's own simple name, where that is not the aspect's and nothing else has it. */
  readonly alias: (fullName: string) => string | undefined;
}

export function schemaNames(model: Model): SchemaNames {
  const entities = new Namespace();
  for (const { name } of model.entities.values()) entities.assign(name, capitalized(name));

  const types = new Namespace();
  const aspects = [...model.aspects.values()];
  for (const { name, record } of aspects) types.assign(record.name, capitalized(name));
  for (const { name } of model.definition.types) types.assign(name, simpleName(name));
  const aliases = new Map(aspects.map(({ record }) => [record.name, types.take(simpleName(record.name))]));

  return { entity: (name) => entities.of(name), type: (name) => types.of(name), alias: (name) => aliases.get(name) };
}

class Namespace {
  private readonly names = new Map<string, string>();
  private readonly taken = new Set<string>();

  assign(key: string, wished: string): void {
    if (this.names.has(key)) return;
    let name = this.take(wished) ?? this.take(key);
    for (let suffix = 2; name === undefined; suffix++) name = this.take(`${wished}${suffix}`);
    this.names.set(key, name);
  }

  /** Names that end like `_v2` are kept for the document's own schemas. */
  take(wished: string): string | undefined {
    const name = wished.replace(/[^\w.-]/g, '_').replace(/_v\d$/, '$&_');
    if (this.taken.has(name)) return undefined;
    this.taken.add(name);
    return name;
  }

  of(key: string): string {
    return this.names.get(key) ?? key;
  }
}
