import { entityTypeOf } from '#base/urn';
import type { Model } from '#model/registry';
import type { AspectKey, KeysToLoad, Slot } from '#core/events';
import { KeyMap } from './key-map.js';

/** Aspects by key. A key that was never written has no slot. */
export interface StateView {
  /** The last sequence that this view includes. */
  readonly head: number;
  get(key: AspectKey): Slot | undefined;
  slotsOf(urn: string): Slot[];
  /** Those of the entities of its columns. */
  columnSlotsOf(urn: string): Slot[];
}

/**
 * The part of the database that has been loaded. Asking for anything else gives "absent" and is noted as missing, so a
 * decision is only good if nothing is.
 */
export class StoredState implements StateView {
  private readonly slots = new KeyMap<Slot | null>();
  /** Those of which every slot is loaded, except deleted points: there may be millions. */
  private readonly wholeEntities = new Set<string>();
  private readonly withColumns = new Set<string>();
  private readonly missingKeys = new KeyMap<AspectKey>();
  private readonly missingEntities = new Set<string>();

  constructor(
    private readonly model: Model,
    readonly head: number,
  ) {}

  get(key: AspectKey): Slot | undefined {
    const slot = this.slots.get(key);
    if (slot === undefined && !this.isKnownAbsent(key)) this.missingKeys.set(key, key);
    return slot ?? undefined;
  }

  slotsOf(urn: string): Slot[] {
    if (this.wholeEntities.has(urn)) return this.slots.valuesOf(urn).filter((slot) => slot !== null);
    this.missingEntities.add(urn);
    return [];
  }

  columnSlotsOf(urn: string): Slot[] {
    if (this.withColumns.has(urn)) return this.slots.valuesOfColumns(urn).filter((slot) => slot !== null);
    this.missingEntities.add(urn);
    return [];
  }

  /** What was asked for and is not loaded, if anything. */
  get missing(): KeysToLoad | undefined {
    if (this.missingKeys.isEmpty && this.missingEntities.size === 0) return undefined;
    return { keys: this.missingKeys.values(), entities: [...this.missingEntities] };
  }

  /** Takes all that the database has for some keys. */
  supply({ keys, entities }: KeysToLoad, found: readonly Slot[]): void {
    for (const key of keys) this.slots.set(key, null);
    for (const slot of found) this.slots.set(slot, slot);
    for (const urn of entities) {
      this.wholeEntities.add(urn);
      this.withColumns.add(urn);
    }
    for (const urn of new Set(keys.map((key) => key.urn))) if (this.neverExisted(urn)) this.wholeEntities.add(urn);
    this.missingKeys.clear();
    this.missingEntities.clear();
  }

  private isKnownAbsent({ urn, pointId }: AspectKey): boolean {
    return this.wholeEntities.has(urn) && (pointId === '' || this.neverExisted(urn));
  }

  /** An entity's first change is its key, and tombstones stay. So without that slot there is nothing else to load. */
  private neverExisted(urn: string): boolean {
    const aspectName = this.model.entity(entityTypeOf(urn))?.keyAspect.name;
    return aspectName === undefined || this.slots.get({ urn, aspectName, pointId: '' }) === null;
  }
}

/** Runs a pure decision, loading what it asks for, until it asks for nothing more. */
export async function loadAndDecide<T>(
  state: StoredState,
  load: (missing: KeysToLoad) => Promise<Slot[]>,
  decision: () => T,
): Promise<T> {
  for (;;) {
    const { missing } = state;
    if (missing) state.supply(missing, await load(missing));
    const result = decision();
    if (!state.missing) return result;
  }
}
