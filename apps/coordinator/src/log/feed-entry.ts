import { messageOf } from '#base/errors';
import { parseStored, type JsonObject } from '#base/json';
import { entityTypeOf } from '#base/urn';
import type { Principal } from '#core/access';
import type { LoggedChange } from '#core/api';
import { applyReadMutators, type BoundModel, type Catalog } from '#core/catalog';
import { diffAspect } from '#core/diff';
import type { ChangeWithPrevious, Draft } from '#core/events';
import type { Hide } from '#core/hiding';

type Logged = Omit<Draft, 'endsRequest' | 'systemMetadata' | 'sources'> &
  Partial<Pick<ChangeWithPrevious, 'previousSystemMetadata'>>;

const ALL_HIDDEN = 'its values cannot be shown without naming what you may not read';

/** Changes that the caller may read, as they see them: one entry for each. A diff is of what they see on both sides. */
export async function entriesFor(
  { catalog, bound, principal }: { catalog: Catalog; bound: BoundModel; principal: Principal },
  changes: readonly Logged[],
  { diff = true } = {},
): Promise<LoggedChange[]> {
  const entries = changes.map((change) => feedEntry(bound, change));
  const shown = await catalog.showing(principal, (hide) => entries.map((entry) => withoutHidden(entry, hide)));
  return diff ? shown.map(withDiff) : shown;
}

/** The same with nothing hidden, for what no caller is shown. */
export function diffedEntry(bound: BoundModel, change: Logged): LoggedChange {
  return withDiff(feedEntry(bound, change));
}

/** A change as the native API shows it, after read mutators. Of a model it names the registries; `/sync/model` has the whole. */
function feedEntry(bound: BoundModel, change: Logged): LoggedChange {
  const { sequence, kind, time, actor, runId, urn, aspectName, changeType, version } = change;
  const erased = erasureOf(change);
  const facts = { sequence, kind, time, actor, runId, urn, aspectName, changeType, version, erased };
  const show = (text: string | null): JsonObject | undefined => {
    if (text === null) return undefined;
    const stored = parseStored(text);
    if (kind === 'model') return { registries: stored.registries, keep: stored.keep };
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

/** To the caller, a change that hides all of a value which they saw is a delete. */
function withoutHidden(entry: LoggedChange, hide: Hide): LoggedChange {
  if (entry.kind === 'model' || entry.kind === 'trim') return entry;
  const [value, previousValue] = [entry.value, entry.previousValue].map((each) => each && hide(entry, each));
  if (value === entry.value && previousValue === entry.previousValue) return entry;
  const seen = { ...entry, value, previousValue };
  if (!value && !previousValue) return { ...seen, withheld: ALL_HIDDEN };
  return entry.value && !value ? { ...seen, changeType: 'DELETE' } : seen;
}

function withDiff(entry: LoggedChange): LoggedChange {
  return { ...entry, diff: entry.kind === 'aspect' && !entry.erased ? diffAspect(entry) : [] };
}

/** Why there is no diff: its own value was purged, or the one before it was trimmed. */
function erasureOf(change: Logged): LoggedChange['erased'] {
  if (change.kind !== 'aspect' && change.kind !== 'point') return undefined;
  if (change.changeType === 'UPSERT' && change.value === null) return 'purged';
  return change.previousSequence !== null && change.previousSystemMetadata === null ? 'trimmed' : undefined;
}
