import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { Failure } from '#base/errors';
import type { Model } from '#model/registry';
import type { Principal } from '#core/access';
import { Backpressure, LiveModel } from '#core/catalog';
import { keyText, ROLLBACK_RUN_PREFIX, type AspectKey, type Draft } from '#core/events';
import { loadAndDecide, Overlay, planUndo, StoredState, undoEntity, type Kept, type Undo } from '#core/pipeline';
import { Database, RunStore, unlockedView, type LogView } from '#storage/postgres';
import { Writer } from '../writer/writer.js';

export interface RollbackReport {
  /** The rollback's own run, if it logged anything. */
  runId?: string;
  sequence: number;
  entities: number;
  entitiesDeleted: number;
  restored: number;
  deleted: number;
  kept: number;
  /** The first of each that the caller may read. */
  readonly drafts: Draft[];
  readonly conflicts: Kept[];
}

/** What one transaction undoes, or twice that to finish an entity. Other writes commit between pieces. */
const PIECE_KEYS = 500;
const PIECE_BYTES = 8 * 1024 * 1024;
const SAMPLE = 100;

/** Undoes a run by appending compensating changes. Each piece plans afresh under the lock, so repeating a call resumes it. */
@Injectable()
export class Rollbacks {
  constructor(
    private readonly runs: RunStore,
    private readonly writer: Writer,
    private readonly backpressure: Backpressure,
    private readonly database: Database,
    private readonly liveModel: LiveModel,
  ) {}

  async rollBack(principal: Principal, undoneRunId: string, dryRun: boolean): Promise<RollbackReport> {
    const keys = await this.runs.keysOf(undoneRunId);
    if (!keys.every(({ urn }) => principal.can('WRITE', urn))) {
      throw new Failure('forbidden', `${principal.actor} lacks WRITE on some of the entities that this run changed`);
    }

    const runId = `${ROLLBACK_RUN_PREFIX}${randomUUID()}`;
    const report: RollbackReport = {
      sequence: 0,
      entities: 0,
      entitiesDeleted: 0,
      restored: 0,
      deleted: 0,
      kept: 0,
      drafts: [],
      conflicts: [],
    };
    const order = { runId, undoneRunId, actor: principal.actor };
    const entities = new Set<string>();
    for (const some of inPieces(keys, dryRun)) {
      const piece = await (dryRun ? this.preview(order, some) : this.undo(order, some));
      for (const { urn } of piece.drafts) entities.add(urn);
      addTo(report, piece, this.liveModel.current.model, principal);
    }
    return {
      ...report,
      entities: [...entities].filter((urn) => principal.can('READ', urn)).length,
      runId: dryRun || entities.size === 0 ? undefined : runId,
    };
  }

  private async preview(order: Order, keys: readonly AspectKey[]): Promise<Piece> {
    return planPiece(await unlockedView(this.database), this.liveModel.current.model, order, keys);
  }

  private async undo(order: Order, keys: readonly AspectKey[]): Promise<Piece> {
    await this.backpressure.pause();
    return this.writer.locked(async (log, { model }) => {
      const piece = await planPiece(log, model, order, keys);
      log.append(piece.drafts);
      return { ...piece, sequence: log.head.sequence };
    });
  }
}

interface Order {
  readonly runId: string;
  readonly undoneRunId: string;
  readonly actor: string;
}

interface Piece {
  readonly sequence: number;
  readonly drafts: readonly Draft[];
  readonly kept: readonly Kept[];
}

/** A preview does not see its own earlier pieces, so it must take each entity whole to know whether its key would go. */
function* inPieces(keys: readonly (AspectKey & { bytes: number })[], wholeEntities: boolean): Generator<AspectKey[]> {
  let piece: AspectKey[] = [];
  let bytes = 0;
  for (const key of keys) {
    const sameEntity = key.urn === piece.at(-1)?.urn;
    const room = !sameEntity ? 1 : wholeEntities ? Infinity : 2;
    if (piece.length >= PIECE_KEYS * room || bytes >= PIECE_BYTES * room) {
      yield piece;
      [piece, bytes] = [[], 0];
    }
    piece.push(key);
    bytes += key.bytes;
  }
  yield piece;
}

async function planPiece(
  log: LogView,
  model: Model,
  { actor, ...ids }: Order,
  keys: readonly AspectKey[],
): Promise<Piece> {
  const runs = new RunStore(log.sql);
  const history = await runs.historyOf(keys);
  const bySequence = new Map(history.map((change) => [change.sequence, change]));
  const lastOfKeys = new Map(history.map((change) => [keyText(change), change]));
  const plans = [...lastOfKeys.values()].flatMap(
    (last) => planUndo(ids.undoneRunId, last, (sequence) => bySequence.get(sequence)) ?? [],
  );

  const undos = new Map<string, Undo[]>(keys.map(({ urn }) => [urn, []]));
  for (const plan of plans) if ('to' in plan) undos.get(plan.urn)?.push(plan);
  const values = await runs.valuesAt([...undos.values()].flat().map(({ to }) => to));
  const rollback = {
    ...ids,
    model,
    stamp: { time: log.time, actor },
    valueAt: (sequence: number) => values.get(sequence) ?? null,
  };

  const state = new StoredState(model, log.head.sequence);
  return loadAndDecide(state, log.load, () => {
    const overlay = new Overlay(state);
    const kept = [...undos].flatMap(([urn, ofEntity]) => undoEntity(overlay, rollback, urn, ofEntity));
    return {
      sequence: log.head.sequence,
      drafts: overlay.drafts,
      kept: [...plans.filter((plan) => 'reason' in plan), ...kept],
    };
  });
}

function addTo(report: RollbackReport, piece: Piece, model: Model, principal: Principal): void {
  const isReadable = ({ urn }: AspectKey): boolean => principal.can('READ', urn);
  const [drafts, kept] = [piece.drafts.filter(isReadable), piece.kept.filter(isReadable)];
  const deletes = drafts.filter(({ value }) => value === null);
  const keyAspects = new Set([...model.entities.values()].map(({ keyAspect }) => keyAspect.name));
  const sample = <T extends { urn: string }>(all: T[], more: readonly T[]): void => {
    all.push(...more.slice(0, SAMPLE - all.length));
  };
  report.sequence = piece.sequence;
  report.entitiesDeleted += deletes.filter(({ aspectName }) => keyAspects.has(aspectName)).length;
  report.deleted += deletes.length;
  report.restored += drafts.length - deletes.length;
  report.kept += kept.length;
  sample(report.drafts, drafts);
  sample(report.conflicts, kept);
}
