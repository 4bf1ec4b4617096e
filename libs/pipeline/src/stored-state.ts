import { keyText, type AspectKey, type Needs, type Slot } from '#events';
import type { Model } from '#registry';
import { entityTypeOf } from '#urn';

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
  private readonly slots = new Map<string, Slot | null>();
  private readonly entities = new Map<string, Slot[]>();
  private readonly neededKeys = new Map<string, AspectKey>();
  private readonly neededEntities = new Set<string>();

  constructor(
    private readonly model: Model,
    readonly head: number,
  ) {}

  get(key: AspectKey): Slot | undefined {
    const text = keyText(key);
    const slot = this.slots.get(text);
    if (slot === undefined && !this.entities.has(key.urn) && !this.neverExisted(key.urn)) {
      this.neededKeys.set(text, { urn: key.urn, aspectName: key.aspectName, pointId: key.pointId });
    }
    return slot ?? undefined;
  }

  slotsOf(urn: string): Slot[] {
    const slots = this.entities.get(urn);
    if (!slots) this.neededEntities.add(urn);
    return slots ?? [];
  }

  /** What was asked for and is not loaded, if anything. */
  get needs(): Needs | undefined {
    if (this.neededKeys.size + this.neededEntities.size === 0) return undefined;
    return { keys: [...this.neededKeys.values()], entities: [...this.neededEntities] };
  }

  /** Takes all that the database has for the current needs. */
  supply(found: readonly Slot[]): void {
    for (const text of this.neededKeys.keys()) this.slots.set(text, null);
    for (const urn of this.neededEntities) this.entities.set(urn, []);
    for (const slot of found) {
      const text = keyText(slot);
      if (this.neededEntities.has(slot.urn)) this.entities.get(slot.urn)?.push(slot);
      this.slots.set(text, slot);
    }
    this.neededKeys.clear();
    this.neededEntities.clear();
  }

  /** An entity's first change is its key, and tombstones stay. So without that slot there is nothing else to load. */
  private neverExisted(urn: string): boolean {
    const aspectName = this.model.entity(entityTypeOf(urn))?.keyAspect.name;
    return aspectName === undefined || this.slots.get(keyText({ urn, aspectName, pointId: '' })) === null;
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
    if (needs) state.supply(await load(needs));
    const result = decision();
    if (!state.needs) return result;
  }
}
