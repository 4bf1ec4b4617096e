import { createHash } from 'node:crypto';
import { stringifyJson } from '#base/json';
import type { AspectSpec, EntitySpec, Model } from '#model/registry';
import type { BoundModel } from '#core/catalog';
import { lineageFields } from '#core/indexing';
import { codeChecksOf } from './checks/declared-checks.js';
import type { StatusStore } from './index-store.js';
import { searchSchema } from './search-schema.js';

/**
 * Records by which rules each kind of aspect was indexed. A new model forces a rebuild only if it changes the rules for data
 * that is there, so adding a type or an aspect costs nothing.
 */
export class IndexRules {
  /** Aspect names by entity type. */
  private readonly noted = new Map<string, Set<string>>();

  constructor(
    private readonly status: StatusStore,
    private readonly bound: BoundModel,
  ) {}

  note(entityType: string, aspectName: string): void {
    const noted = this.noted.get(entityType);
    if (noted?.has(aspectName)) return;
    const hash = hashOfRules(this.bound, entityType, aspectName);
    this.status.putRules({ entityType, aspectName, hash });
    this.noted.set(entityType, (noted ?? new Set<string>()).add(aspectName));
  }

  /** Must follow an aborted commit. */
  clearCache(): void {
    this.noted.clear();
  }

  /** The aspects, as `dataset.ownership`, that were indexed by other rules than this model's. */
  outdated(): string[] {
    return this.status
      .rules()
      .filter(({ entityType, aspectName, hash }) => hash !== hashOfRules(this.bound, entityType, aspectName))
      .map(({ entityType, aspectName }) => `${entityType}.${aspectName}`);
  }
}

function hashOfRules(bound: BoundModel, entityType: string, aspectName: string): string {
  const { model, plugins } = bound;
  const entity = model.entities.get(entityType);
  const aspect = entity?.aspects.get(aspectName);
  const target = { entityType, aspectName };
  const mutators = plugins.matching('mutator', target).filter(({ code }) => code.onRead !== undefined);
  const effects = plugins.matching('mclSideEffect', target);
  const rules = [
    entity && aspect && [annotationsOf(model, entity, aspect), searchRules(model, entityType, aspectName)],
    [...mutators, ...effects].map(({ entry }) => entry),
    // A mutator whose code is missing is bound to one that fails.
    mutators.length > 0 && plugins.missing.length > 0,
    // A side effect may write any aspect, and what it writes is checked against the model.
    effects.length > 0 && model.fingerprint,
    // A query applies a check's `for`, so that and its description may change without a rebuild.
    ...codeChecksOf(bound, entityType).map(({ entry }) => ({ ...entry, check: undefined })),
  ];
  return createHash('sha256').update(stringifyJson(rules)).digest('base64url');
}

function annotationsOf(model: Model, entity: EntitySpec, { record, searchFields, relationships }: AspectSpec): unknown {
  const claims = relationships.map(({ name }) =>
    lineageFields(entity, name).map(({ entityTypes, isUpstream }) => [entityTypes, isUpstream]),
  );
  const defaults = [...searchFields, ...relationships].map(({ path }) => defaultsAlong(model, record, path));
  return [searchFields, relationships, claims, defaults];
}

/** A schema default stands in for an absent field, so it is indexed like a value. */
function defaultsAlong(
  model: Model,
  type: ReturnType<Model['resolve']>,
  [step, ...rest]: readonly string[],
): unknown[] {
  if (step === undefined) return [];
  const field = type.kind === 'record' ? type.fields.find(({ name }) => name === step) : undefined;
  const inner =
    field?.type ??
    (type.kind === 'array' ? type.items : undefined) ??
    (type.kind === 'map' ? type.values : undefined) ??
    (type.kind === 'union' ? type.members.find(({ key }) => key === step)?.type : undefined);
  return [field?.default, ...(inner ? defaultsAlong(model, model.resolve(inner), rest) : [])];
}

/**
 * As plain JSON, all that the model contributes to a stored document through one aspect. While this stays the same for
 * the aspects that an entity has, its document is good under a new model.
 */
function searchRules(model: Model, entityType: string, aspectName: string): unknown {
  const entity = searchSchema(model).entities.get(entityType);
  return (entity?.sources ?? [])
    .filter((source) => source.aspectName === aspectName)
    .map(({ leaf, words, prefixes, lookup, nameRank }) => {
      const { path, fieldName, fieldType, hasValuesFieldName, numValuesFieldName, weightsPerFieldValue } = leaf;
      const facets = [...(entity?.facets ?? [])]
        .filter(([, fields]) =>
          fields.some((field) => [fieldName, hasValuesFieldName, numValuesFieldName].includes(field)),
        )
        .map(([facet]) => facet);
      const stored = { path, fieldName, fieldType, hasValuesFieldName, numValuesFieldName, weightsPerFieldValue };
      return { ...stored, marks: [words?.mark, prefixes?.mark], lookup, nameRank, facets: facets.sort() };
    });
}
