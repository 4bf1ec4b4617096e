import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { Failure } from '#base/errors';
import { hasTraitRules, permitted, type Principal } from '#core/access';
import { Backpressure, LiveModel, type RollbackOrder } from '#core/catalog';
import { EDIT_RUN_PREFIX, ROLLBACK_RUN_PREFIX, type AspectKey } from '#core/events';
import { CurrentAspects, Database, LogReader, Repeats, UndoReads, unlockedView } from '#storage/postgres';
import { Writer } from '../writer/writer.js';
import { lacksWrite, RollbackAccess } from './rollback-access.js';
import { inPieces, planPiece, type Order, type Piece } from './rollback-pieces.js';
import { RollbackTally, type RollbackReport } from './rollback-report.js';

/** Undoes a run by appending compensating changes. Each piece plans afresh under the lock, so repeating a call resumes it. */
@Injectable()
export class Rollbacks {
  private readonly reads: UndoReads;
  private readonly repeats: Repeats;

  constructor(
    private readonly writer: Writer,
    private readonly backpressure: Backpressure,
    private readonly database: Database,
    private readonly liveModel: LiveModel,
  ) {
    this.reads = new UndoReads(database);
    this.repeats = new Repeats(database);
  }

  /** Undoing one's own edit takes no more than making it did. */
  async isOwnEdit({ actor }: Principal, runId: string): Promise<boolean> {
    return runId.startsWith(EDIT_RUN_PREFIX) && this.reads.isAllBy(runId, actor);
  }

  async rollBack(principal: Principal, { id, dryRun, previewed }: RollbackOrder): Promise<RollbackReport> {
    const { sequence: head } = await new LogReader(this.database).head();
    await this.requireWrite(principal, id, head);
    const keyAspects = [...this.liveModel.current.model.entities.values()].map(({ keyAspect }) => keyAspect.name);
    if (previewed !== undefined) await this.requireAsPreviewed(id, previewed, head, keyAspects);
    if (dryRun) await this.repeats.markSeen(id, head);

    const access = new RollbackAccess(principal);
    const order = { runId: `${ROLLBACK_RUN_PREFIX}${randomUUID()}`, undoneRunId: id, actor: principal.actor, access };
    const preview = async (keys: readonly AspectKey[]): Promise<Piece> =>
      planPiece(await unlockedView(this.database), this.liveModel.current, order, keys);
    // A piece that would widen the caller's access is refused, and that must not leave the run half undone.
    if (!dryRun && hasTraitRules(principal))
      for await (const keys of inPieces(this.reads.keysOf(id, head), true)) await preview(keys);

    const tally = new RollbackTally(keyAspects, head);
    const { report } = tally;
    for await (const keys of inPieces(this.reads.keysOf(id, head), dryRun)) {
      if (dryRun) {
        tally.add(await preview(keys));
        continue;
      }
      const { sequence, ...piece } = await this.undo(order, keys, previewed, report.runId !== undefined);
      access.noteLogged(piece.drafts);
      tally.add(piece);
      report.sequence = sequence;
      if (piece.drafts.length > 0) report.runId = order.runId;
    }
    if (!dryRun) await this.repeats.forgetRun(id);
    return report;
  }

  private async requireWrite(principal: Principal, runId: string, through: number): Promise<void> {
    for await (const keys of this.reads.keysOf(runId, through)) {
      const urns = keys.map(({ urn }) => urn);
      if ((await permitted(principal, 'WRITE', urns, new CurrentAspects(this.database))).length < urns.length)
        throw lacksWrite(principal);
    }
  }

  private async requireAsPreviewed(
    runId: string,
    previewed: number,
    head: number,
    keyAspects: string[],
  ): Promise<void> {
    if (previewed > head)
      throw new Failure('invalid', `previewed: sequence ${previewed} is beyond the head of the log, ${head}`);
    if ((await this.reads.isOvertaken(runId, previewed, keyAspects)) || (await this.repeats.anySince(runId, previewed)))
      throw overtaken(previewed, false);
  }

  private async undo(
    order: Order,
    keys: readonly AspectKey[],
    previewed: number | undefined,
    hasBegun: boolean,
  ): Promise<Piece & { sequence: number }> {
    await this.backpressure.pause();
    return this.writer.locked(async (log, bound) => {
      const piece = await planPiece(log, bound, order, keys);
      if (previewed !== undefined && piece.lastChange > previewed) throw overtaken(previewed, hasBegun);
      log.append(piece.drafts);
      return { ...piece, sequence: log.head.sequence };
    });
  }
}

function overtaken(previewed: number, hasBegun: boolean): Failure {
  const done = hasBegun ? 'A part was rolled back as previewed' : 'Nothing was rolled back';
  return new Failure(
    'conflict',
    `the run, or something that it changed, has been written since the preview at sequence ${previewed}. ${done}: preview it again`,
  );
}
