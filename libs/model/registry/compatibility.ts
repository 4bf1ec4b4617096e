import { describeType, type EnumType, type Field, type RecordType, type Type, type UnionType } from '#model/pdl';
import type { Site } from './annotations/leaf-finder.js';
import type { AspectSpec, Model } from './model.js';

/** A change to an aspect's schema after which an old value or an old writer may not fit. */
export interface Incompatibility {
  readonly aspectName: string;
  /** Where to look in the new model. */
  readonly site: Site;
  readonly reason: string;
  /** The change is to how values are filed, so that none is safe even if it fits the new schema. */
  readonly breaksEveryValue?: true;
}

export interface EntityAspect {
  readonly entityName: string;
  readonly aspectName: string;
}

/** Each entity type with each of its aspects, the key too. */
function entityAspects(model: Model): EntityAspect[] {
  return [...model.entities.values()].flatMap(({ name, aspects }) =>
    [...aspects.keys()].map((aspectName) => ({ entityName: name, aspectName })),
  );
}

/** What could be written under one model and has no place in the next. */
export function removedAspects(before: Model, after: Model): EntityAspect[] {
  return entityAspects(before).filter(
    ({ entityName, aspectName }) => !after.entities.get(entityName)?.aspects.has(aspectName),
  );
}

/** Compares the aspects that an entity type has in both models, by DataHub's rules. */
export function incompatibilities(before: Model, after: Model): Incompatibility[] {
  const kept = entityAspects(before).filter(({ entityName, aspectName }) =>
    after.entities.get(entityName)?.aspects.has(aspectName),
  );
  const changes = [...new Set(kept.map(({ aspectName }) => aspectName))].flatMap((name) => {
    const [old, next] = [before.aspects.get(name), after.aspects.get(name)];
    return old && next ? new Comparison(name, before, after).aspects(old, next) : [];
  });
  return [...changedKeys(before, after), ...changes];
}

/** A key's fields are positions in stored URNs, so not even their order may change. */
function changedKeys(before: Model, after: Model): Incompatibility[] {
  const describe = ({ name, record }: AspectSpec): string =>
    `${name}(${record.fields.map((field) => field.name).join(', ')})`;
  return [...before.entities.values()].flatMap(({ name, keyAspect: old }) => {
    const next = after.entities.get(name)?.keyAspect;
    if (!next || describe(old) === describe(next)) return [];
    return {
      aspectName: old.name,
      site: { typeName: next.record.name },
      reason: `the key of ${name} changed from ${describe(old)} to ${describe(next)}`,
      breaksEveryValue: true,
    };
  });
}

export function describeIncompatibility({ aspectName, reason }: Incompatibility): string {
  return `${aspectName} is not compatible with its previous schema: ${reason}`;
}

class Comparison {
  private readonly found: Incompatibility[] = [];
  private readonly compared = new Set<string>();

  constructor(
    private readonly aspectName: string,
    private readonly before: Model,
    private readonly after: Model,
  ) {}

  aspects(old: AspectSpec, next: AspectSpec): Incompatibility[] {
    const site = { typeName: next.record.name };
    if (old.timeseries !== next.timeseries) {
      const reason = `it is ${next.timeseries ? 'now' : 'no longer'} a timeseries aspect`;
      this.found.push({ aspectName: this.aspectName, site, reason, breaksEveryValue: true });
    }
    this.types({ kind: 'reference', name: old.record.name }, { kind: 'reference', name: next.record.name }, site);
    return this.found;
  }

  private types(oldType: Type, nextType: Type, site: Site): void {
    if (oldType.kind === 'reference' && nextType.kind === 'reference') {
      const pair = `${oldType.name} ${nextType.name}`;
      if (this.compared.has(pair)) return;
      this.compared.add(pair);
    }
    const [old, next] = [this.before.resolve(oldType), this.after.resolve(nextType)];
    const subject = site.member === undefined ? 'its record' : `the type of the field "${site.member}"`;
    if (old.kind !== next.kind)
      this.report(site, `${subject} changed from ${describeType(old)} to ${describeType(next)}`);
    else if ('name' in old && 'name' in next && old.name !== next.name)
      this.report(site, `${subject} changed from ${old.name} to ${next.name}`);
    else if (old.kind === 'record' && next.kind === 'record') this.records(old, next);
    else if (old.kind === 'enum' && next.kind === 'enum') this.enums(old, next);
    else if (old.kind === 'union' && next.kind === 'union') this.unions(old, next, site);
    else if (old.kind === 'array' && next.kind === 'array') this.types(old.items, next.items, site);
    else if (old.kind === 'map' && next.kind === 'map') this.types(old.values, next.values, site);
    else if (old.kind === 'fixed' && next.kind === 'fixed' && old.size !== next.size) {
      this.report(
        { typeName: next.name },
        `the size of ${describeType(next)} changed from ${old.size} to ${next.size}`,
      );
    }
  }

  private records(old: RecordType, next: RecordType): void {
    const unmatched = new Map(old.fields.map((field) => [field.name, field]));
    for (const field of next.fields) {
      const site = { typeName: next.name, member: field.name };
      const earlier = unmatched.get(field.name);
      unmatched.delete(field.name);
      if (earlier) this.fields(earlier, field, site);
      else if (presenceOf(field) === 'required')
        this.report(site, `the new field "${field.name}" is required: make it optional, or give it a default`);
    }
    for (const name of unmatched.keys())
      this.report(
        { typeName: next.name },
        `the field "${name}" was removed from ${describeType(next)}: keep it, and mark it @deprecated`,
      );
  }

  private fields(old: Field, next: Field, site: Site): void {
    if (presenceOf(old) !== presenceOf(next))
      this.report(site, `the field "${next.name}" was ${presenceOf(old)} and is now ${presenceOf(next)}`);
    if (rulesOf(old) !== rulesOf(next))
      this.report(site, `a @validate rule of the field "${next.name}" was added or removed`);
    this.types(old.type, next.type, site);
  }

  private enums(old: EnumType, next: EnumType): void {
    const symbols = new Set(next.symbols.map(({ name }) => name));
    for (const { name } of old.symbols) {
      if (!symbols.has(name))
        this.report({ typeName: next.name }, `the symbol ${name} was removed from ${describeType(next)}`);
    }
  }

  private unions(old: UnionType, next: UnionType, site: Site): void {
    const keysOf = ({ members }: UnionType): string =>
      members
        .map(({ key, aliased }) => `${key} ${aliased}`)
        .sort()
        .join();
    if (keysOf(old) !== keysOf(next))
      this.report(site, `the members of "${site.member}" changed from ${describeType(old)} to ${describeType(next)}`);
    for (const member of old.members) {
      const counterpart = next.members.find(({ key }) => key === member.key);
      if (counterpart) this.types(member.type, counterpart.type, site);
    }
  }

  private report(site: Site, reason: string): void {
    this.found.push({ aspectName: this.aspectName, site, reason });
  }
}

function presenceOf(field: Field): string {
  if (field.optional) return 'optional';
  return field.default === undefined ? 'required' : 'required with a default';
}

function rulesOf({ properties }: Field): string {
  return Object.keys(properties?.validate ?? {})
    .sort()
    .join();
}
