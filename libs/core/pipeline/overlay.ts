import type { AspectKey, Draft, Repeat, Slot } from '#core/events';
import { KeyMap } from './key-map.js';
import type { Provenance } from './provenance.js';
import type { StateView } from './stored-state.js';

export interface Stamp {
  readonly time: number;
  readonly actor: string;
}

/** Drafts on top of a view. Nothing below sees them until they are merged. */
export class Overlay implements StateView {
  readonly drafts: Draft[] = [];
  /** What the writes that logged nothing have sent again. */
  readonly repeats: Repeat[] = [];
  /** The length of the drafts' values and sources. */
  size = 0;
  private readonly written = new KeyMap<Draft>();

  constructor(readonly below: StateView) {}

  get head(): number {
    return this.below.head + this.drafts.length;
  }

  get(key: AspectKey): Slot | undefined {
    return this.written.get(key) ?? this.below.get(key);
  }

  /** The slot, unless it is a tombstone. */
  live(key: AspectKey): (Slot & { value: string }) | undefined {
    const slot = this.get(key);
    return slot?.value == null ? undefined : (slot as Slot & { value: string });
  }

  slotsOf(urn: string): Slot[] {
    return [...this.below.slotsOf(urn).filter((slot) => !this.written.get(slot)), ...this.written.valuesOf(urn)];
  }

  columnSlotsOf(urn: string): Slot[] {
    const unchanged = this.below.columnSlotsOf(urn).filter((slot) => !this.written.get(slot));
    return [...unchanged, ...this.written.valuesOfColumns(urn)];
  }

  /** Drafts the next change of a key. A null value deletes. */
  put(
    key: AspectKey,
    value: string | null,
    version: number,
    stamp: Stamp,
    provenance: Pick<Provenance, 'runId' | 'systemMetadata'>,
    sources: string | null = null,
  ): Draft {
    const previous = this.get(key);
    const { urn, aspectName, pointId } = key;
    return this.add({
      sequence: this.head + 1,
      kind: pointId === '' ? 'aspect' : value === null ? 'deletePoints' : 'point',
      endsRequest: false,
      time: stamp.time,
      actor: stamp.actor,
      runId: provenance.runId,
      urn,
      aspectName,
      pointId,
      changeType: value === null ? 'DELETE' : 'UPSERT',
      version,
      previousSequence: previous?.sequence ?? null,
      value,
      previousValue: previous?.value ?? null,
      systemMetadata: provenance.systemMetadata,
      sources,
    });
  }

  note(repeats: readonly Repeat[]): void {
    for (const repeat of repeats) this.repeats.push(repeat);
  }

  /** Takes the drafts of an overlay that lies directly on this one, as one request. */
  merge({ drafts, repeats }: Overlay): void {
    this.note(repeats);
    for (const draft of drafts) this.add(draft === drafts.at(-1) ? { ...draft, endsRequest: true } : draft);
  }

  private add(draft: Draft): Draft {
    this.drafts.push(draft);
    this.size += (draft.value?.length ?? 0) + (draft.sources?.length ?? 0);
    this.written.set(draft, draft);
    return draft;
  }
}

/** Versions are never reused. Those of an aspect with a clock field are times, which rise even if the clock does not. */
export function nextVersion(last: Slot | undefined, clockField: string | undefined, time: number): number {
  return Math.max((last?.version ?? 0) + 1, clockField === undefined ? 0 : time);
}

/** A delete repeats the last version, unless versions are times: then it is an event that has a time of its own. */
export function deletedVersion(last: Slot | undefined, clockField: string | undefined, time: number): number {
  return clockField === undefined ? (last?.version ?? 0) : nextVersion(last, clockField, time);
}
