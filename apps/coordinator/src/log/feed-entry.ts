import { diffAspect } from '#diff';
import type { Draft } from '#events';
import { parseStored, type JsonObject } from '#json';

type Logged = Omit<Draft, 'endsRequest' | 'previousSequence' | 'systemMetadata'>;

export interface FeedEntry extends Omit<Logged, 'pointId' | 'value' | 'previousValue'> {
  readonly value?: JsonObject;
  readonly previousValue?: JsonObject;
}

/** A change as the native API shows it. Of a model it names the registries; `/sync/model` has the whole. */
export function feedEntry(change: Logged): FeedEntry {
  const { sequence, kind, time, actor, runId, urn, aspectName, changeType, version } = change;
  const [value, previousValue] = [change.value, change.previousValue].map((text) =>
    text === null ? undefined : parseStored(text),
  );
  const shown = kind === 'model' ? { registries: value?.registries } : value;
  return { sequence, kind, time, actor, runId, urn, aspectName, changeType, version, value: shown, previousValue };
}

/** The same, with the fields that differ. */
export function diffedEntry(change: Logged): FeedEntry & { diff: ReturnType<typeof diffAspect> } {
  const entry = feedEntry(change);
  return { ...entry, diff: change.kind === 'aspect' ? diffAspect(entry) : [] };
}
