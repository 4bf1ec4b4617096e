import type { Database } from 'better-sqlite3';
import type { BoundModel } from '#core/catalog';
import type { AspectKey, Change, StoredAspect } from '#core/events';
import { parseStored, type JsonObject } from '#base/json';
import { messageOf } from '#base/errors';
import { entityTypeOf } from '#base/urn';
import { derive, statesEdges } from '#core/indexing';
import { derivedStore, type DerivedStore } from './derived-store.js';
import { edgeUpdater } from './graph-store.js';
import type { ReplicaEvent, Updater } from './effect.js';
import { forgetPurged, forgetTrimmed } from './retention.js';
import { IndexRules } from './index-rules.js';
import { indexedValues, type IndexedValue } from './indexed-value.js';
import type { Nodes } from './nodes.js';
import { removalUpdater, removedFlag } from './removal-updater.js';
import { searchUpdater } from './search-updater.js';
import { cacheUpdater, timeseriesUpdater } from './value-store.js';

const MAX_MESSAGE_LENGTH = 500;

/**
 * Runs the MCL side effects of each change: the built-in ones, then users' own, whose output goes to the built-in ones in turn.
 * A built-in one that throws aborts the transaction. A user's is counted and skipped.
 */
export class Dispatcher {
  readonly rules: IndexRules;
  readonly hasUserEffects: boolean;
  private readonly builtIn: readonly Updater[];
  private readonly derived: DerivedStore;
  private readonly indexedValue: IndexedValue;
  private sequence = 0;

  constructor(
    private readonly db: Database,
    private readonly nodes: Nodes,
    readonly bound: BoundModel,
  ) {
    this.rules = new IndexRules(db, bound);
    this.derived = derivedStore(db, nodes);
    const mutated = indexedValues(bound, (plugin, error) => this.countFailure(plugin, error));
    this.indexedValue = (target, stored) => {
      // A search document is written whole, so one aspect's change indexes its neighbours again too.
      this.rules.note(target.entityType, target.aspectName);
      return mutated(target, stored);
    };
    this.hasUserEffects = bound.plugins.all.some(({ entry }) => entry.kind === 'mclSideEffect');
    this.builtIn = [
      cacheUpdater(db),
      timeseriesUpdater(db),
      edgeUpdater(db, nodes),
      removalUpdater(db),
      searchUpdater(db, bound.model, this.indexedValue),
    ];
  }

  /** A change of the model needs nothing here: it is dispatched by a dispatcher that was made for that model. */
  dispatch(change: Change): void {
    this.sequence = change.sequence;
    if (change.kind === 'purge') this.purge(change);
    else if (change.kind === 'trim') this.trim(Number(parseStored(change.value ?? '{}').through ?? 0));
    else if (change.kind !== 'model') this.write(change);
  }

  flush(): void {
    for (const updater of this.builtIn) updater.flush?.();
  }

  discard(): void {
    this.rules.forget();
    for (const updater of this.builtIn) updater.discard?.();
  }

  private write(change: Change): void {
    const stored = change.value === null ? undefined : (change as StoredAspect);
    this.runBuiltIn(change, stored, { derived: false, undoes: !stored && restoresNothing(change) });
    if (!this.hasUserEffects) return;
    this.derived.supersede(change);
    if (!stored) this.afterDelete(change);
    const purged = !stored && change.changeType !== 'DELETE';
    if (!purged) this.runUserEffects(change);
  }

  private purge(change: Change): void {
    this.retract(this.derived.dropOfPurged(change.urn, change.aspectName));
    forgetPurged(this.db, this.nodes.idOf(change.urn), change);
  }

  private trim(through: number): void {
    const retracted = this.derived.dropOfTrimmed(through);
    forgetTrimmed(this.db, through);
    this.retract(retracted);
  }

  private runBuiltIn(
    key: AspectKey,
    stored: StoredAspect | undefined,
    how: Pick<ReplicaEvent, 'derived' | 'undoes'>,
  ): void {
    const { urn, aspectName, pointId } = key;
    const entityType = entityTypeOf(urn);
    let indexed: { value?: JsonObject } | undefined;
    const event: ReplicaEvent = {
      urn,
      aspectName,
      pointId,
      sequence: this.sequence,
      node: this.nodes.idOf(urn),
      spec: this.specOf(key),
      stored,
      derived: how.derived,
      undoes: how.undoes,
      indexed: () => (indexed ??= { value: this.indexedValue({ urn, entityType, aspectName }, stored?.value) }).value,
    };
    this.rules.note(entityType, aspectName);
    for (const updater of this.builtIn) updater.handle(event);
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
        this.settle(output);
      }
    }
  }

  private afterDelete(change: Change): void {
    if (this.derived.newest(change)) this.settle(change);
    if (change.aspectName === this.specOf(change)?.entity.keyAspect.name) {
      for (const key of this.derived.withdrawOfDeleted(change.urn)) this.settle(key);
    }
  }

  /** Shows the newest derived value of a key, or none, unless the log has one. */
  private settle(key: AspectKey): void {
    if (!this.derived.isLogged(key)) this.runBuiltIn(key, this.derived.newest(key), { derived: true, undoes: false });
  }

  /**
   * The present is put right at once. The past of edges that a retracted value stated takes a rebuild, unless this replica was
   * built after the purge or trim: it is then what a rebuild gives.
   */
  private retract(keys: readonly AspectKey[]): void {
    for (const key of keys) {
      this.settle(key);
      const aspect = this.specOf(key)?.aspect;
      if (aspect && (statesEdges(aspect) || removedFlag(aspect)))
        this.db.prepare('UPDATE state SET history_stale = 1 WHERE built_at < ?').run(this.sequence);
    }
  }

  private specOf({ urn, aspectName }: AspectKey): ReplicaEvent['spec'] {
    const entity = this.bound.model.entities.get(entityTypeOf(urn));
    const aspect = entity?.aspects.get(aspectName);
    return entity && aspect && { entity, aspect };
  }

  private countFailure(plugin: string, error: unknown): void {
    this.db
      .prepare(
        `INSERT INTO plugin_failures VALUES (?, 1, ?, ?)
         ON CONFLICT DO UPDATE SET count = count + 1, sequence = excluded.sequence, message = excluded.message`,
      )
      .run(plugin, this.sequence, messageOf(error).slice(0, MAX_MESSAGE_LENGTH));
  }
}

/** A rollback names the change that it restores, or 0 if there was none. No sender can write this key. */
function restoresNothing({ systemMetadata }: Change): boolean {
  return /^\{"restores":0[,}]/.test(systemMetadata);
}
