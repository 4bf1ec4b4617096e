import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { requireOperation, type Principal } from '#access';
import { Backpressure } from '#catalog';
import { keyText, NO_RUN, ROLLBACK_RUN_PREFIX, type Draft } from '#events';
import { Overlay, planUndo, settle, StoredState, undoEntity, type Kept, type Undo } from '#pipeline';
import { Failure, quote } from '#problem';
import type { Model } from '#registry';
import { Runs, type LogTransaction } from '#store';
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

/** How many of the run's changes one transaction undoes. Other writes commit between pieces. */
const PIECE_CHANGES = 500;
const SAMPLE = 100;

/** Undoes a run by appending compensating changes. Each piece plans afresh under the lock, so repeating a call resumes it. */
@Injectable()
export class Rollbacks {
  constructor(
    private readonly runs: Runs,
    private readonly writer: Writer,
    private readonly backpressure: Backpressure,
  ) {}

  async rollBack(principal: Principal, undoneRunId: string, dryRun: boolean): Promise<RollbackReport> {
    requireOperation(principal, 'rollback');
    if (undoneRunId === NO_RUN)
      throw new Failure('invalid', `${NO_RUN} stands for every write that named no run, so it cannot be rolled back`);
    if (!(await this.runs.get(undoneRunId)))
      throw new Failure('notFound', `no run ${quote(undoneRunId)} has changed anything`);
    const entities = await this.runs.entitiesOf(undoneRunId);
    if (!entities.every(({ urn }) => principal.can('WRITE', urn))) {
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
    for (const urns of inPieces(entities)) {
      await this.backpressure.pause();
      const piece = await this.writer.locked(async (log, { model }) => {
        const planned = await planPiece(log, model, { runId, undoneRunId, actor: principal.actor }, urns);
        if (!dryRun) await log.append(planned.drafts);
        return { ...planned, model, sequence: log.head.sequence };
      });
      addTo(report, piece, principal);
    }
    return { ...report, runId: dryRun || report.entities === 0 ? undefined : runId };
  }
}

interface Piece {
  readonly drafts: readonly Draft[];
  readonly kept: readonly Kept[];
}

function* inPieces(entities: readonly { urn: string; changes: number }[]): Generator<string[]> {
  let piece: string[] = [];
  let size = 0;
  for (const { urn, changes } of entities) {
    piece.push(urn);
    if ((size += changes) < PIECE_CHANGES) continue;
    yield piece;
    [piece, size] = [[], 0];
  }
  yield piece;
}

async function planPiece(
  log: LogTransaction,
  model: Model,
  { actor, ...ids }: { runId: string; undoneRunId: string; actor: string },
  urns: readonly string[],
): Promise<Piece> {
  const runs = new Runs(log.sql);
  const links = await runs.links(ids.undoneRunId, urns);
  const bySequence = new Map(links.map((link) => [link.sequence, link]));
  const lastOfKeys = new Map(links.map((link) => [keyText(link), link]));
  const plans = [...lastOfKeys.values()].flatMap(
    (last) => planUndo(ids.undoneRunId, last, (sequence) => bySequence.get(sequence)) ?? [],
  );

  const undos = new Map<string, Undo[]>(urns.map((urn) => [urn, []]));
  for (const plan of plans) if ('to' in plan) undos.get(plan.urn)?.push(plan);
  const values = await runs.valuesAt([...undos.values()].flat().map(({ to }) => to));
  const rollback = {
    ...ids,
    model,
    stamp: { time: log.time, actor },
    valueAt: (sequence: number) => values.get(sequence) ?? null,
  };

  const state = new StoredState(model, log.head.sequence);
  return settle(state, log.load, () => {
    const overlay = new Overlay(state);
    const kept = [...undos].flatMap(([urn, ofEntity]) => undoEntity(overlay, rollback, urn, ofEntity));
    return { drafts: overlay.drafts, kept: [...plans.filter((plan) => 'reason' in plan), ...kept] };
  });
}

function addTo(
  report: RollbackReport,
  { drafts, kept, model, sequence }: Piece & { model: Model; sequence: number },
  principal: Principal,
): void {
  const deletes = drafts.filter(({ value }) => value === null);
  const keyAspects = new Set([...model.entities.values()].map(({ keyAspect }) => keyAspect.name));
  const sample = <T extends { urn: string }>(all: T[], more: readonly T[]): void => {
    all.push(...more.filter(({ urn }) => principal.can('READ', urn)).slice(0, SAMPLE - all.length));
  };
  report.sequence = sequence;
  report.entities += new Set(drafts.map(({ urn }) => urn)).size;
  report.entitiesDeleted += deletes.filter(({ aspectName }) => keyAspects.has(aspectName)).length;
  report.deleted += deletes.length;
  report.restored += drafts.length - deletes.length;
  report.kept += kept.length;
  sample(report.drafts, drafts);
  sample(report.conflicts, kept);
}
