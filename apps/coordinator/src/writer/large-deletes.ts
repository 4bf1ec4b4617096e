import { samePosition, type Backpressure } from '#core/catalog';
import { pointIdBounds, type AspectKey, type KeysToLoad, type PointScan, type Slot } from '#core/events';
import { isRejected, readConditions, type Checked, type Intent } from '#core/pipeline';
import {
  CurrentAspects,
  LogReader,
  StreamPositions,
  unlockedView,
  type Database,
  type PointSpan,
  type Sql,
} from '#storage/postgres';
import { decideAt } from './commit-group.js';
import type { ReadyRequest } from './write-request.js';
import type { Writer } from './writer.js';

/** How many points one transaction deletes. Other writes commit between pieces. */
const PIECE_POINTS = 1000;

/** A scan is repeated until it finds no piece to delete, unless points arrive faster than that. */
const MAX_SCANS = 4;

/**
 * Finds a span's points without the lock, and deletes all but the last piece, which is for the caller's own commit. Gives
 * that piece, with `through` if the span is too large to look at under the lock. Gives nothing once `deletePiece` refuses.
 */
export async function deleteInPieces(
  sql: Sql,
  span: PointSpan,
  deletePiece: (points: AspectKey[]) => Promise<boolean>,
): Promise<{ points: AspectKey[]; through?: number } | undefined> {
  for (let scan = 1, through: number | undefined; ; scan++) {
    const points: AspectKey[] = [];
    let [pages, pieces] = [0, 0];
    for await (const page of new CurrentAspects(sql).pointKeys(span)) {
      pages++;
      if (points.push(...page) <= PIECE_POINTS) continue;
      pieces++;
      if (!(await deletePiece(points.splice(0, PIECE_POINTS)))) return undefined;
    }
    if (scan === 1 ? pages === 1 : pieces === 0 || scan === MAX_SCANS) return { points, through };
    through = (await new LogReader(sql).head()).sequence;
  }
}

export function deletesPoints(checked: Checked): checked is Intent {
  return !isRejected(checked) && (checked.action.kind === 'deleteEntity' || checked.action.kind === 'deletePoints');
}

/**
 * Takes most of the points of a request's large deletes before the request is queued. Each piece is decided like any write,
 * under the delete's run. The entity goes only with the request itself, so repeating one that was cut short finishes it.
 */
export class LargeDeletes {
  constructor(
    private readonly writer: Pick<Writer, 'locked'>,
    private readonly database: Database,
    private readonly backpressure: Backpressure,
  ) {}

  /** Gives the request that is left to commit. */
  async shrink(ready: ReadyRequest): Promise<ReadyRequest> {
    // Where no write can come before it, a range's last piece is known already, and the points that stay need not be loaded.
    const onlyDeletes =
      !ready.request.advance && ready.units.flat().every((each) => isRejected(each) || each.changeType === 'DELETE');
    const lastPieces = new Map<Checked, Intent>();
    const scans: PointScan[] = [];
    let accepted: boolean[] | undefined;
    for (const [index, unit] of ready.units.entries()) {
      for (const intent of unit.filter(deletesPoints)) {
        const { points, through } =
          (await deleteInPieces(this.database, spanOf(intent), async (piece) => {
            accepted ??= await this.trial(ready);
            return accepted[index] === true && this.deletePiece(ready, intent, piece);
          })) ?? {};
        if (!points) continue;
        if (intent.action.kind === 'deleteEntity' && through !== undefined)
          scans.push({ urn: intent.urn, points, through });
        else if (intent.action.kind === 'deletePoints' && onlyDeletes)
          lastPieces.set(intent, { ...intent, action: { kind: 'deletePiece', points } });
      }
    }
    return { ...ready, scans, units: ready.units.map((unit) => unit.map((each) => lastPieces.get(each) ?? each)) };
  }

  /** Whether each unit would be accepted, its stored points aside. A delete that is refused must take nothing. */
  private async trial(ready: ReadyRequest): Promise<boolean[]> {
    const current = new CurrentAspects(this.database);
    const load = (toLoad: KeysToLoad): Promise<Slot[]> => current.slotsWithoutPoints(toLoad);
    const [decision] = await decideAt({ ...(await unlockedView(this.database)), load }, ready.bound, [ready]);
    return decision?.outcomes.map((unit) => unit.every(({ status }) => status !== 'rejected')) ?? [];
  }

  private async deletePiece(ready: ReadyRequest, intent: Intent, points: AspectKey[]): Promise<boolean> {
    const piece: Intent = { ...intent, action: { kind: 'deletePiece', points }, conditions: readConditions(undefined) };
    const { advance } = ready.request;
    await this.backpressure.pause();
    return this.writer.locked(async (log, bound) => {
      if (bound !== ready.bound) return false;
      // A record that is read a second time must not delete what has been written since.
      if (advance && !samePosition(await new StreamPositions(log.sql).get(advance.stream), advance.from)) return false;
      const [decision] = await decideAt(log, bound, [{ ...ready, units: [[piece]] }]);
      log.append(decision?.drafts ?? []);
      return decision?.outcomes[0]?.[0]?.status !== 'rejected';
    });
  }
}

function spanOf({ urn, aspect, action }: Intent): PointSpan {
  const bounds = pointIdBounds(action.kind === 'deletePoints' ? action.range : {});
  return { urn, aspectName: aspect.timeseries ? aspect.name : undefined, ...bounds };
}
