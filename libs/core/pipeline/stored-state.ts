import type { AspectKey, Needs, Slot } from '#core/events';
import type { Model } from '#model/registry';
import { entityTypeOf } from '#base/urn';
import { KeyMap } from './key-map.js';

/** Aspects by key. A key that was never written has no slot. */
export interface StateView {
  /** The last sequence that this view includes. */
  readonly head: number;
  get(key: AspectKey): Slot | undefined;
  slotsOf(urn: string): Slot[];
}

/**
 * The part of the database that has been loaded. Asking for anything else gives "absent" and is noted as a need, so a
 * decision is only good if it leaves no needs.
 */
export class StoredState implements StateView {
  private readonly slots = new KeyMap<Slot | null>();
  /** Those of which every slot is loaded. */
  private readonly wholeEntities = new Set<string>();
  private readonly neededKeys = new KeyMap<AspectKey>();
  private readonly neededEntities = new Set<string>();

  constructor(
    private readonly model: Model,
    readonly head: number,
  ) {}

  get(key: AspectKey): Slot | undefined {
    const slot = this.slots.get(key);
    if (slot === undefined && !this.wholeEntities.has(key.urn)) this.neededKeys.set(key, key);
    return slot ?? undefined;
  }

  slotsOf(urn: string): Slot[] {
    if (this.wholeEntities.has(urn)) return this.slots.valuesOf(urn).filter((slot) => slot !== null);
    this.neededEntities.add(urn);
    return [];
  }

  /** What was asked for and is not loaded, if anything. */
  get needs(): Needs | undefined {
    if (this.neededKeys.isEmpty && this.neededEntities.size === 0) return undefined;
    return { keys: this.neededKeys.values(), entities: [...this.neededEntities] };
  }

  /** Takes all that the database has for some needs. */
  supply({ keys, entities }: Needs, found: readonly Slot[]): void {
    for (const key of keys) this.slots.set(key, null);
    for (const slot of found) this.slots.set(slot, slot);
    for (const urn of entities) this.wholeEntities.add(urn);
    for (const urn of new Set(keys.map((key) => key.urn))) if (this.neverExisted(urn)) this.wholeEntities.add(urn);
    this.neededKeys.clear();
    this.neededEntities.clear();
  }

  /** An entity's first change is its key, and tombstones stay. So without that slot there is nothing else to load. */
  private neverExisted(urn: string): boolean {
    const aspectName = this.model.entity(entityTypeOf(urn))?.keyAspect.name;
    return aspectName === undefined || this.slots.get({ urn, aspectName, pointId: '' }) === null;
  }
}

/** Runs a pure decision, loading what it asks for, until it asks for nothing more. */
export async function settle<T>(
  state: StoredState,
  load: (needs: Needs) => Promise<Slot[]>,
  decision: () => T,
): Promise<T> {
  for (;;) {
    const { needs } = state;
    if (needs) state.supply(needs, await load(needs));
    const result = decision();
    if (!state.needs) return result;
  }
}
