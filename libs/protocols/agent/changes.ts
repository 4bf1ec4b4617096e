import { unlessFailure } from '#base/errors';
import { entityTypeOf } from '#base/urn';
import type { LoggedChange, ValueChange } from '#core/api';
import type { Difference } from '#core/diff';
import { NO_RUN } from '#core/events';
import { labelOf } from '#core/indexing';
import { HIDDEN, referToHidden } from './hidden.js';
import { cut, timeOf } from './reply.js';
import type { Context } from './tool.js';

const MAX_DIFFERENCE_LENGTH = 300;
const FIRST_PAGE = 5;

/** A name's changes from a time on, newest first, without timeseries points. `isCut` says that there are more than `max`. */
export async function changesSince(
  { history, principal }: Context,
  query: { readonly urn: string; readonly aspect?: string },
  since: number,
  max: number,
): Promise<{ changes: LoggedChange[]; isCut: boolean }> {
  const changes: LoggedChange[] = [];
  // Most assets have not changed, and each change that is read is diffed.
  for (let limit = FIRST_PAGE, cursor: number | undefined; ; limit *= 4) {
    const page = await history.page(principal, { ...query, points: false, limit: Math.min(limit, max), cursor });
    const recent = page.changes.filter(({ time }) => time >= since);
    changes.push(...recent);
    const isWhole = page.cursor === undefined || recent.length < page.changes.length;
    if (isWhole || changes.length > max) return { changes: changes.slice(0, max), isCut: changes.length > max };
    cursor = Number(page.cursor);
  }
}

export function isBreaking({ diff = [] }: ValueChange): boolean {
  return diff.some(({ breaking }) => breaking);
}

export function isCreation({ model }: Context, { urn, aspectName, value, previousValue }: ValueChange): boolean {
  return !!value && !previousValue && aspectName === model.entity(entityTypeOf(urn))?.keyAspect.name;
}

/** What a change did, in sentences, breaking ones first. None if it changed only stamps and other bookkeeping. */
export async function differencesOf(context: Context, change: ValueChange): Promise<string[]> {
  const { kind, diff = [], erased, withheld } = change;
  if (kind === 'purge') return ['its history was purged'];
  if (erased ?? withheld) return [`changed, but how is not known (${erased ?? 'its values are withheld'})`];
  if (isCreation(context, change)) return ['created'];
  const told = diff.filter(({ audit }) => !audit).toSorted((a, b) => Number(!a.breaking) - Number(!b.breaking));
  const hidden = await referToHidden(
    context,
    told.map(({ path, before, after }) => [path, before, after]),
  );
  const sentence = ({ op, breaking, description, item }: Difference, at: number): string => {
    const isHidden = hidden[at];
    return `${breaking ? 'BREAKING: ' : ''}${isHidden ? `${item?.noun ?? 'a value'} ${op} ${HIDDEN}` : cut(description, MAX_DIFFERENCE_LENGTH)}`;
  };
  return told.map(sentence);
}

export function whenAndWho({ time, actor, runId }: LoggedChange): string {
  return `${timeOf(time)} by ${labelOf(actor)}${runId === NO_RUN ? '' : ` in run ${runId}`}`;
}

/** A history that a trim has shortened would otherwise look whole. */
export async function trimNotes({ history, principal }: Context, since: number): Promise<string[]> {
  const moment = await unlessFailure('gone', history.moment(principal, { time: since }));
  return moment ? [] : ['The log has been trimmed, so the older changes of this period are missing.'];
}
