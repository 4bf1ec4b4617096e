import { parseStored } from '#base/json';
import type { Model } from '#model/registry';
import { DEFAULT_KEEP, NO_RUN, type Keep, type Slot, type Source } from '#core/events';

/** One change, as the author of claims. */
export interface Statement extends Source {
  readonly actor: string;
  readonly runId?: string;
  readonly sequence: number;
  readonly time: number;
}

const DATE = String.raw`(?:19|20)\d\d[-_.]?[01]\d[-_.]?[0-3]\d`;
const TIME = String.raw`[-_T ]?[0-2]\d(?:[-_:]?[0-5]\d){1,2}(?:[-_.]\d{3,9})?(?:Z|\+\d\d:?\d\d)?`;
/** DataHub's client and `cadastre ingest` end a run id with a few random characters, after the time. */
const RANDOM_END = String.raw`[-_][a-z\d]{4,8}$`;
const EPOCH = String.raw`1\d{9}(?:\d{3})?`;
const TIMESTAMP = new RegExp(
  String.raw`(?:^|[-_.: ])(?:(?:${DATE}${TIME}|${EPOCH})(?:${RANDOM_END})?|${DATE})(?![a-z\d])`,
);

/** The source of a write that is no edit. */
export function sourceOf(runId: string, pipelineName: unknown, actor: string): Source {
  if (runId === NO_RUN) return { kind: 'script', name: actor };
  if (typeof pipelineName === 'string') return { kind: 'pipeline', name: pipelineName };
  return { kind: 'pipeline', name: runId.replace(TIMESTAMP, '') || 'unnamed' };
}

export function statementOf(slot: Slot): Statement {
  const { runId, actor, sequence, time } = slot;
  const source = sourceOf(runId, parseStored(slot.systemMetadata).pipelineName, actor);
  return { ...source, actor, runId: runId === NO_RUN ? undefined : runId, sequence, time };
}

/** People count as one source: whoever edits an item takes it over from the last who did. */
export function isSameSource(a: Source, b: Source): boolean {
  return a.kind === b.kind && (a.kind === 'edit' || a.name === b.name);
}

/** Whether what the writer says of an item takes the place of what the other said. */
export function replaces(writer: Source, other: Source, keep: Keep): boolean {
  return writer.kind === 'script' || replacesByAgreeing(writer, other, keep);
}

/** The same, for a patch that says what the item shows already. Then a script takes no more than a run does. */
export function replacesByAgreeing(writer: Source, other: Source, keep: Keep): boolean {
  if (writer.kind === 'edit' || keep === 'sources') return isSameSource(writer, other);
  return keep === 'nothing' || other.kind !== 'edit';
}

export function keepOf({ definition }: Model): Keep {
  return definition.keep ?? DEFAULT_KEEP;
}
