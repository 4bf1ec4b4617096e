import { messageOf } from '#base/errors';
import { isJsonObject, parseStored, type JsonObject } from '#base/json';
import { entityTypeOf } from '#base/urn';
import type { AspectSpec, EntitySpec, SearchField } from '#model/registry';
import { runReadMutators, type BoundModel } from '#core/catalog';
import { statedIn, TRAIT_PATHS } from '#core/access';
import { rollbackMarkOf, type AspectKey, type Change, type StoredAspect } from '#core/events';
import type { Target } from '#core/plugin-sdk';
import { PendingChecks } from './checks/pending-checks.js';
import { fieldPathsOf, statesFieldPaths, whyTooManyColumnLinks } from './columns.js';
import type { SearchDocument } from './document.js';
import { IndexRules } from './index-rules.js';
import type { DerivedStore, IndexStore } from './index-store.js';
import { nameLinks, statesNameLinks } from './name-links.js';
import { isSearched, PendingDocuments } from './pending-documents.js';
import { REMOVED } from './search-schema.js';
import { statedEdges, statesEdges } from './stated-edges.js';
import { derive } from './user-effects.js';

const MAX_MESSAGE_LENGTH = 500;

/** Why a key is written: by a logged change, by one that rolls back the key's first write, or by a user's side effect. */
type Cause = 'logged' | 'undone' | 'derived';

/**
 * Turns each change into values, edges, deletions and search documents, under one model. It then runs users' MCL side
 * effects, whose output is indexed in the same way. A plugin that throws is counted and skipped.
 */
export class Indexer {
  readonly rules: IndexRules;
  readonly hasUserEffects: boolean;
  private readonly documents: PendingDocuments;
  /** Absent unless a check is code. */
  private readonly checks?: PendingChecks;
  private readonly derived: DerivedStore;
  private sequence = 0;

  constructor(
    private readonly store: IndexStore,
    readonly bound: BoundModel,
  ) {
    this.rules = new IndexRules(store.status, bound);
    this.hasUserEffects = bound.plugins.all.some(({ entry }) => entry.kind === 'mclSideEffect');
    this.documents = new PendingDocuments(store, bound.model, (target, text) => this.indexedValue(target, text));
    if (bound.plugins.all.some(({ entry }) => entry.kind === 'check' && entry.file !== undefined))
      this.checks = new PendingChecks(store, bound, (target, text) => this.indexedValue(target, text));
    this.derived = store.derived;
  }

  /** A change of the model needs nothing here: it is given to an indexer that was made for that model. */
  apply(change: Change): void {
    this.sequence = change.sequence;
    if (change.kind === 'purge') this.purge(change);
    else if (change.kind === 'trim') this.trim(Number(parseStored(change.value ?? '{}').through ?? 0));
    else if (change.kind !== 'model') this.write(change);
  }

  /** In place of `apply`, for a change on which that threw: its value can be read by key, and nothing is made of it. */
  applyUnindexed(change: Change, error: unknown): void {
    const { values, graph, status } = this.store;
    this.sequence = change.sequence;
    values.put(change, change.value === null ? undefined : (change as StoredAspect), false);
    this.putTraits(change);
    status.putUnindexed(change, change.sequence, { why: messageOf(error).slice(0, MAX_MESSAGE_LENGTH), whole: true });
    const spec = this.specOf(change);
    if (!spec) return;
    if (!spec.aspect.timeseries) this.checks?.touch(change.urn);
    if (statesEdges(spec.aspect)) graph.putEdges(change, change.sequence, []);
    if (statesNameLinks(change.urn, change.aspectName)) this.store.links.put(change, change.sequence, []);
    if (statesFieldPaths(change.aspectName)) graph.putFieldPaths(change, change.sequence, []);
    if (isSearched(spec.entity, spec.aspect)) this.documents.add(change.urn, spec.entity, change.aspectName, undefined);
  }

  /** Must come before each commit. */
  flush(): void {
    this.documents.flush();
    const regrouped = this.store.assets.flush((urn) => {
      const entity = this.bound.model.entities.get(entityTypeOf(urn));
      if (entity) this.documents.touch(urn, entity);
      this.documents.flush();
    });
    for (const urn of regrouped) this.checks?.touch(urn);
    this.checks?.flush();
  }

  /** Builds an entity's document again, between commits. A plugin's failure was counted when it was first built. */
  documentOf(urn: string): SearchDocument | undefined {
    const uncounted = (target: Target, text?: string): JsonObject | undefined => this.indexedValue(target, text, false);
    return new PendingDocuments(this.store, this.bound.model, uncounted).build(urn);
  }

  /** Must follow an aborted commit. */
  discard(): void {
    this.rules.clearCache();
    this.documents.discard();
    this.checks?.discard();
  }

  private write(change: Change): void {
    const stored = change.value === null ? undefined : (change as StoredAspect);
    const undone = !stored && rollbackMarkOf(change.systemMetadata)?.restores === 0;
    this.index(change, stored, undone ? 'undone' : 'logged');
    this.putTraits(change);
    if (!this.hasUserEffects) return;
    this.derived.supersede(change);
    if (!stored) this.afterDelete(change);
    const purged = !stored && change.changeType !== 'DELETE';
    if (!purged) this.runUserEffects(change);
  }

  private putTraits(change: Change): void {
    const { urn, aspectName, sequence, value } = change;
    if (TRAIT_PATHS.has(aspectName)) this.store.traits.put(change, sequence, statedIn(urn, aspectName, value));
  }

  private purge(change: Change): void {
    this.retract(this.derived.dropOfPurged(change.urn, change.aspectName));
    this.store.purge(change);
  }

  private trim(through: number): void {
    const retracted = this.derived.dropOfTrimmed(through);
    this.store.trim(through);
    this.retract(retracted);
  }

  private index(key: AspectKey, stored: StoredAspect | undefined, cause: Cause): void {
    const { urn, aspectName } = key;
    const { values, graph } = this.store;
    const entityType = entityTypeOf(urn);
    this.rules.note(entityType, aspectName);
    const isNew = !values.put(key, stored, cause === 'derived');
    const spec = this.specOf(key);
    if (!spec) return;

    const { entity, aspect } = spec;
    if (!aspect.timeseries) this.checks?.touch(urn);
    const [hasEdges, flag, searched] = [statesEdges(aspect), removedFlag(aspect), isSearched(entity, aspect)];
    const hasLinks = statesNameLinks(urn, aspectName);
    if (!hasEdges && !hasLinks && !searched) return;
    const value = this.indexedValue({ urn, entityType, aspectName }, stored?.value);
    if (hasEdges) graph.putEdges(key, this.sequence, value ? statedEdges(urn, entity, aspect, value) : [], isNew);
    if (statesFieldPaths(aspectName)) graph.putFieldPaths(key, this.sequence, fieldPathsOf(value));
    const links = hasLinks && value ? nameLinks(urn, aspectName, value) : [];
    if (links.length > 0 || (hasLinks && !isNew)) this.store.links.put(key, this.sequence, links);
    const why = value && whyTooManyColumnLinks(aspectName, value);
    if (why) this.store.status.putUnindexed(key, this.sequence, { why, whole: false });
    // An entity whose creation is rolled back is left as if it had never been, and not as deleted.
    if (aspectName === entity.keyAspect.name)
      graph.putRemoval(key, this.sequence, stored || cause === 'undone' ? undefined : 'hard');
    else if (flag)
      graph.putRemoval(key, this.sequence, value && flag.valuesIn(value).includes(true) ? 'soft' : undefined);
    if (searched) this.documents.add(urn, entity, aspectName, value);
  }

  /** The value after read mutators. One may be there to hide something, so a value whose mutator fails is not indexed. */
  private indexedValue(target: Target, stored: string | undefined, counted = true): JsonObject | undefined {
    // A search document is written whole, so one aspect's change indexes its neighbours again too.
    this.rules.note(target.entityType, target.aspectName);
    if (stored === undefined) return undefined;
    const result = runReadMutators(this.bound, target, parseStored(stored), requireObject);
    if ('value' in result) return result.value;
    if (counted) this.countFailure(result.plugin, result.error);
    return undefined;
  }

  private runUserEffects(change: Change): void {
    const target = { urn: change.urn, entityType: entityTypeOf(change.urn), aspectName: change.aspectName };
    for (const effect of this.bound.plugins.matching('mclSideEffect', target, change.changeType)) {
      let outputs: StoredAspect[] = [];
      try {
        outputs = derive(effect, change, target, this.bound.model);
      } catch (error) {
        this.countFailure(effect.entry.name, error);
      }
      for (const output of outputs) {
        this.derived.add(change, output);
        this.showDerived(output);
      }
    }
  }

  private afterDelete(change: Change): void {
    if (this.derived.newest(change)) this.showDerived(change);
    if (change.aspectName === this.specOf(change)?.entity.keyAspect.name) {
      for (const key of this.derived.withdrawOfDeleted(change.urn)) this.showDerived(key);
    }
  }

  /** Shows the newest derived value of a key, or none, unless the log has one. */
  private showDerived(key: AspectKey): void {
    if (!this.derived.isLogged(key)) this.index(key, this.derived.newest(key), 'derived');
  }

  /**
   * The present is put right at once. The past of edges that a retracted value stated takes a rebuild, unless this index was
   * built after the purge or trim: it is then what a rebuild gives.
   */
  private retract(keys: readonly AspectKey[]): void {
    for (const key of keys) {
      this.showDerived(key);
      const aspect = this.specOf(key)?.aspect;
      if (aspect && (statesEdges(aspect) || removedFlag(aspect) || statesNameLinks(key.urn, key.aspectName)))
        this.store.status.markHistoryStale(this.sequence);
    }
  }

  /** Nothing if the model no longer has this aspect for this entity type. Its value is then kept but not indexed. */
  private specOf({ urn, aspectName }: AspectKey): { entity: EntitySpec; aspect: AspectSpec } | undefined {
    const entity = this.bound.model.entities.get(entityTypeOf(urn));
    const aspect = entity?.aspects.get(aspectName);
    return entity && aspect && { entity, aspect };
  }

  private countFailure(plugin: string, error: unknown): void {
    this.store.status.countPluginFailure(plugin, this.sequence, messageOf(error).slice(0, MAX_MESSAGE_LENGTH));
  }
}

/** The searchable flag that marks a soft delete, if this aspect has it. */
function removedFlag(aspect: AspectSpec): SearchField | undefined {
  return aspect.timeseries ? undefined : aspect.searchFields.find(({ fieldName }) => fieldName === REMOVED);
}

function requireObject(output: JsonObject): void {
  if (!isJsonObject(output)) throw new Error('onRead must return an object or nothing');
}
