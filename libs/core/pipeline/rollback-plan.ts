import { BY_ITEM, NO_RUN, type AspectKey, type Change, type RollbackMark } from '#core/events';

/** A change of a key's history, without its value. */
export interface ChangeHeader
  extends AspectKey, Pick<Change, 'sequence' | 'previousSequence' | 'runId' | 'actor' | 'changeType'> {
  /** It has no record of sources, so it states all of its value itself. */
  readonly isWhole: boolean;
  readonly rollback?: RollbackMark & { readonly of?: string };
}

/** Changes of a run that follow each other in a key's history: the last, and the change before the first, or 0. */
export interface Stretch {
  readonly before: number;
  readonly after: number;
}

/** What a run has left in one key. */
export interface UndoPlan extends AspectKey {
  /** Those that can be undone, the latest first. */
  readonly stretches: readonly Stretch[];
  /** The sequences of their changes. */
  readonly changes: readonly number[];
  /** The change whose value stands now. */
  readonly top: ChangeHeader;
  /** Why there is more that cannot be undone. */
  readonly lost?: 'editedLater' | 'trimmed';
  /** A rollback has undone the run's items before. */
  readonly isRepeat: boolean;
}

/** A DELETE does, and so does a whole value from outside any run. Today's value may show no trace of either. */
function replacesEverything({ changeType, runId, isWhole, rollback }: ChangeHeader): boolean {
  if (rollback?.restores === BY_ITEM) return false;
  return changeType === 'DELETE' || (runId === NO_RUN && isWhole);
}

/** Takes a key's last change and a way to find those before it. Gives nothing if the run's changes have been undone whole. */
export function planUndo(
  runId: string,
  last: ChangeHeader,
  find: (sequence: number) => ChangeHeader | undefined,
): UndoPlan | undefined {
  let isTrimmed = false;
  /** The change that a change stands for: another rollback's stands for the one that it put back. */
  const effective = (sequence: number | null): ChangeHeader | undefined => {
    for (let at = sequence; at;) {
      const change = find(at);
      if (!change) isTrimmed = true;
      if (!change?.rollback || change.runId === runId || change.rollback.restores === BY_ITEM) return change;
      // If that has been trimmed, this change is the oldest trace of the value.
      if (change.rollback.restores > 0 && !find(change.rollback.restores)) return change;
      at = change.rollback.restores;
    }
    return undefined;
  };

  const top = effective(last.sequence);
  const [stretches, changes]: [Stretch[], number[]] = [[], []];
  let lost: UndoPlan['lost'];
  const undoneRuns = new Set<string | undefined>();
  let isReplaced = false;
  for (let change = top; change && !lost;) {
    if (change.runId !== runId) {
      isReplaced ||= replacesEverything(change) && !undoneRuns.has(change.runId);
      undoneRuns.add(change.rollback?.of);
      change = effective(change.previousSequence);
      continue;
    }
    const after = change.sequence;
    for (; change?.runId === runId; change = effective(change.previousSequence)) changes.push(change.sequence);
    if (isReplaced) lost = 'editedLater';
    else if (isTrimmed) lost = after === top?.sequence ? 'trimmed' : 'editedLater';
    else stretches.push({ before: change?.sequence ?? 0, after });
  }
  if (!top || changes.length === 0) return undefined;
  const isRepeat = undoneRuns.has(runId);
  return { urn: last.urn, aspectName: last.aspectName, pointId: last.pointId, stretches, changes, top, lost, isRepeat };
}
