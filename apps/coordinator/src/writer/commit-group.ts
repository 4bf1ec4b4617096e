import { stringifyJson } from '#base/json';
import {
  samePosition,
  type BoundModel,
  type NewRejection,
  type RejectionRange,
  type StreamPosition,
} from '#core/catalog';
import { NO_RUN, type KeysToLoad, type Outcome, type Slot } from '#core/events';
import { decide, keysToPrefetch, loadAndDecide, StoredState, type CheckedRequest, type Decision } from '#core/pipeline';
import {
  RejectionStore,
  Repeats,
  StreamPositions,
  type LogTransaction,
  type LogView,
  type Prefetch,
} from '#storage/postgres';
import type { ReadyRequest, WriteRequest } from './write-request.js';

export type Committed =
  | { readonly sequence: number; readonly outcomes: Decision['outcomes']; readonly storedRejections?: RejectionRange }
  /** The stream was not where the request expected it, so nothing of the request was written. */
  | { readonly position: StreamPosition | undefined };

export async function decideAt(
  { head, time, load }: LogView,
  bound: BoundModel,
  requests: readonly CheckedRequest[],
  { toLoad, onMiss }: Prefetch = { toLoad: keysToPrefetch(requests) },
): Promise<Decision[]> {
  const state = new StoredState(bound.model, head.sequence);
  state.supply(toLoad, await load(toLoad));
  const loadLate = async (late: KeysToLoad): Promise<Slot[]> => {
    const found = await load(late);
    onMiss?.(late.keys, found);
    return found;
  };
  return loadAndDecide(state, loadLate, () => decide(bound, state, requests, time));
}

/** Decides a group of requests and writes their changes, rejections and stream positions. One result a request. */
export async function commitGroup(
  log: LogTransaction,
  bound: BoundModel,
  group: readonly ReadyRequest[],
  prefetch?: Prefetch,
): Promise<Committed[]> {
  const overtaken = await advanceStreams(log, group);
  const admitted = group.filter((ready) => !overtaken.has(ready));
  const decisions = await decideAt(log, bound, admitted, prefetch);
  const decided = new Map(admitted.map((ready, index) => [ready, decisions[index]?.outcomes ?? []]));

  log.append(decisions.flatMap(({ drafts }) => drafts));
  Repeats.note(
    log.sql,
    decisions.flatMap(({ repeats }) => repeats),
    log.head.sequence,
  );
  const unseen = new Map(
    [...decided].map(([ready, outcomes]) => [ready, unseenRejections(ready.request, outcomes, log.time)]),
  );
  let nextRejection = await new RejectionStore(log.sql).add([...unseen.values()].flat());

  return group.map((ready) => {
    const outcomes = decided.get(ready);
    if (!outcomes) return { position: overtaken.get(ready) };
    const range = { first: nextRejection, count: unseen.get(ready)?.length ?? 0 };
    nextRejection += range.count;
    return { sequence: log.head.sequence, outcomes, ...(range.count > 0 && { storedRejections: range }) };
  });
}

/** Moves the positions of the requests that may go ahead, and returns the others with the position that they met. */
async function advanceStreams(
  log: LogTransaction,
  group: readonly ReadyRequest[],
): Promise<Map<ReadyRequest, StreamPosition | undefined>> {
  const overtaken = new Map<ReadyRequest, StreamPosition | undefined>();
  if (!group.some(({ request }) => request.advance)) return overtaken;

  const stored = await log.positions();
  const moved = new Map<string, StreamPosition>();
  for (const ready of group) {
    const { advance } = ready.request;
    if (!advance) continue;
    const position = moved.get(advance.stream) ?? stored.get(advance.stream);
    if (samePosition(position, advance.from)) moved.set(advance.stream, advance.to);
    else overtaken.set(ready, position);
  }
  StreamPositions.set(log.sql, moved);
  return overtaken;
}

function unseenRejections(
  { store, units, principal }: WriteRequest,
  outcomes: Decision['outcomes'],
  time: number,
): NewRejection[] {
  if (store === 'none') return [];
  const isCulprit = (outcome: Outcome): boolean =>
    outcome.status === 'rejected' && outcome.rejection.code !== 'aborted';
  if (!outcomes.some((unit) => unit.some(isCulprit))) return [];
  return units.flatMap(({ proposals, origin = null, raw = null }, unit) => {
    const index = outcomes[unit]?.findIndex(isCulprit) ?? -1;
    const [outcome, proposal] = [outcomes[unit]?.[index], proposals[index]];
    if (outcome?.status !== 'rejected' || !proposal || (store === 'decide' && outcome.rejection.stage === 'check'))
      return [];
    const { urn = '', aspectName = '', rejection } = outcome;
    const { runId, pipelineName } = proposal.systemMetadata ?? {};
    return {
      time,
      actor: principal.actor,
      urn,
      aspectName,
      code: rejection.code,
      reason: rejection.message,
      origin,
      runId: typeof runId === 'string' && runId !== NO_RUN ? runId : null,
      pipeline: typeof pipelineName === 'string' ? pipelineName : null,
      proposal: 'unreadable' in proposal ? null : storableText(proposal),
      raw,
    };
  });
}

/** A proposal may have been rejected for nesting too deep to write out. */
function storableText(proposal: object): string | null {
  try {
    return stringifyJson(proposal);
  } catch {
    return null;
  }
}
