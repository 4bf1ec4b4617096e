import { stringifyJson } from '#base/json';
import type { Principal } from '#core/access';
import type { Advance, BoundModel, Origin } from '#core/catalog';
import type { PointScan, Proposal, Unreadable } from '#core/events';
import { check, isRejected, type Checked, type CheckedRequest } from '#core/pipeline';

/** Proposals that stand or fall together, and the stream record that they came in, if any. */
export interface Unit {
  readonly proposals: readonly (Proposal | Unreadable)[];
  readonly origin?: Origin;
  readonly raw?: Buffer | null;
}

/** What waits in the writer's queue, whichever way it came. */
export interface WriteRequest {
  readonly principal: Principal;
  readonly units: readonly Unit[];
  /** Which rejections the sender will never see. */
  readonly store: 'none' | 'decide' | 'all';
  readonly advance?: Advance;
  readonly edit?: boolean;
}

export interface ReadyRequest extends CheckedRequest {
  readonly request: WriteRequest;
  /** The model that it was checked under. */
  readonly bound: BoundModel;
  /** Roughly what it will write, to bound groups and the queue. */
  readonly bytes: number;
  /** Of the entities that it deletes. */
  readonly scans?: readonly PointScan[];
}

const ROW_BYTES = 300;

export async function prepare(bound: BoundModel, request: WriteRequest): Promise<ReadyRequest> {
  const checked = await check(
    bound,
    request.units.flatMap(({ proposals }) => proposals),
    request.principal,
    Date.now(),
    { edit: request.edit },
  );
  let taken = 0;
  const units = request.units.map(({ proposals }) => checked.slice(taken, (taken += proposals.length)));
  return {
    request,
    bound,
    actor: request.principal.actor,
    reader: request.principal,
    units,
    bytes: checked.reduce((sum, each) => sum + bytesOf(each), 0),
  };
}

function bytesOf(checked: Checked): number {
  if (isRejected(checked)) return ROW_BYTES;
  const { action, provenance } = checked;
  if (action.kind === 'plan') return action.keys.length * ROW_BYTES + action.bytes;
  const payload = action.kind === 'write' ? action.text : action.kind === 'patch' ? stringifyJson(action.patch) : '';
  return ROW_BYTES + provenance.systemMetadata.length + payload.length;
}
