import { applyReadMutators, type BoundModel } from '#core/catalog';
import { diffAspect, type Difference } from '#core/diff';
import type { Draft } from '#core/events';
import { parseStored, type JsonObject } from '#base/json';
import { messageOf } from '#base/errors';
import { entityTypeOf } from '#base/urn';

type Logged = Omit<Draft, 'endsRequest' | 'previousSequence' | 'systemMetadata'>;

export interface FeedEntry extends Omit<Logged, 'pointId' | 'value' | 'previousValue'> {
  readonly value?: JsonObject;
  readonly previousValue?: JsonObject;
  /** Why the values are left out: a read mutator failed, and that must not stop a reader of the log. */
  readonly withheld?: string;
}

/** A change as the native API shows it, after read mutators. Of a model it names the registries; `/sync/model` has the whole. */
export function feedEntry(bound: BoundModel, change: Logged): FeedEntry {
  const { sequence, kind, time, actor, runId, urn, aspectName, changeType, version } = change;
  const facts = { sequence, kind, time, actor, runId, urn, aspectName, changeType, version };
  const show = (text: string | null): JsonObject | undefined => {
    if (text === null) return undefined;
    const stored = parseStored(text);
    if (kind === 'model') return { registries: stored.registries };
    return kind === 'trim'
      ? stored
      : applyReadMutators(bound, { urn, aspectName, entityType: entityTypeOf(urn) }, stored);
  };
  try {
    return { ...facts, value: show(change.value), previousValue: show(change.previousValue) };
  } catch (error) {
    return { ...facts, withheld: messageOf(error) };
  }
}

/** The same, with the fields that differ. */
export function diffedEntry(bound: BoundModel, change: Logged): FeedEntry & { diff: readonly Difference[] } {
  const entry = feedEntry(bound, change);
  return { ...entry, diff: change.kind === 'aspect' ? diffAspect(entry) : [] };
}
