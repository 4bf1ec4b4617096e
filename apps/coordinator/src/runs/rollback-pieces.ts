import { Failure } from '#base/errors';
import { groupBy } from '#base/multimap';
import type { BoundModel } from '#core/catalog';
import { keyText, type AspectKey, type Draft } from '#core/events';
import {
  loadAndDecide,
  Overlay,
  planUndo,
  statedAt,
  StoredState,
  undoEntity,
  type Kept,
  type Rollback,
} from '#core/pipeline';
import { Repeats, StoredSources, UndoReads, type LogView, type SizedKey } from '#storage/postgres';
import type { RollbackAccess } from './rollback-access.js';

export interface Order {
  /** The rollback's own run. */
  readonly runId: string;
  readonly undoneRunId: string;
  readonly actor: string;
  readonly access: RollbackAccess;
}

/** What one transaction of a rollback logs, and what it leaves. */
export interface Piece {
  readonly drafts: readonly Draft[];
  readonly kept: readonly Kept[];
  /** Those of its entities that the caller may read. */
  readonly readable: ReadonlySet<string>;
  /** The sequence of the last change of any of its keys. */
  readonly lastChange: number;
}

/** What one transaction undoes, or twice that to finish an entity. Other writes commit between pieces. */
const PIECE_KEYS = 500;
const PIECE_BYTES = 8 * 1024 * 1024;

/** A preview does not see its own earlier pieces, so it must take each entity whole to know whether its key would go. */
export async function* inPieces(pages: AsyncIterable<SizedKey[]>, wholeEntities: boolean): AsyncGenerator<AspectKey[]> {
  let piece: AspectKey[] = [];
  let bytes = 0;
  for await (const page of pages) {
    for (const key of page) {
      const sameEntity = key.urn === piece.at(-1)?.urn;
      const room = !sameEntity ? 1 : wholeEntities ? Infinity : 2;
      if (piece.length >= PIECE_KEYS * room || bytes >= PIECE_BYTES * room) {
        yield piece;
        [piece, bytes] = [[], 0];
      }
      piece.push(key);
      bytes += key.bytes;
    }
  }
  yield piece;
}

/** Throws if the caller may not log it. */
export async function planPiece(
  log: LogView,
  bound: BoundModel,
  { actor, runId, undoneRunId, access }: Order,
  keys: readonly AspectKey[],
): Promise<Piece> {
  const history = await new UndoReads(log.sql).historyOf(keys);
  const bySequence = new Map(history.map((change) => [change.sequence, change]));
  const lastOfKeys = new Map(history.map((change) => [keyText(change), change]));
  const plans = [...lastOfKeys.values()].flatMap(
    (last) => planUndo(undoneRunId, last, (sequence) => bySequence.get(sequence)) ?? [],
  );

  const repeats = groupBy(
    await new Repeats(log.sql).of(plans.flatMap(({ changes }) => changes)),
    (each) => each.sequence,
  );
  const needed = plans.flatMap(({ stretches, top, changes }) => {
    const standing = changes.some((sequence) => repeats.has(sequence)) ? 0 : top.sequence;
    return stretches.flatMap(({ before, after }) => (after === standing ? [before] : [before, after]));
  });
  const slots = await new StoredSources(log.sql).slotsAt(needed);
  const rollback: Rollback = {
    bound,
    runId,
    undoneRunId,
    stamp: { time: log.time, actor },
    slotAt: (sequence) => slots.get(sequence),
    repeatsOf: (sequence) => repeats.get(sequence) ?? [],
  };

  const byEntity = groupBy(plans, ({ urn }) => urn);
  const urns = [...new Set(keys.map(({ urn }) => urn))];
  const state = new StoredState(bound.model, log.head.sequence);
  const { readable, ...piece } = await loadAndDecide(state, log.load, () => {
    const overlay = new Overlay(state);
    const kept = urns.flatMap((urn) => undoEntity(overlay, rollback, urn, byEntity.get(urn) ?? []));
    const { drafts } = overlay;
    return { drafts, kept, readable: access.judge(urns, drafts, statedAt(state), statedAt(overlay)) };
  });
  if (readable instanceof Failure) throw readable;
  return { ...piece, readable, lastChange: history.at(-1)?.sequence ?? 0 };
}
