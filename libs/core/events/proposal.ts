import type { Json, JsonObject } from '#base/json';
import type { Plan } from './plan.js';
import type { TimeRange } from './point-id.js';
import type { Rejection } from './receipt.js';

export const CHANGE_TYPES = ['UPSERT', 'CREATE', 'UPDATE', 'DELETE', 'PATCH', 'RESTATE', 'CREATE_ENTITY'] as const;
export type ChangeType = (typeof CHANGE_TYPES)[number];

/** The one thing that every protocol's write becomes. Nothing in it has been checked yet. */
export interface Proposal {
  /** Without it, the URN is built from `entityType` and `entityKey`. */
  readonly urn?: string;
  readonly entityType?: string;
  readonly entityKey?: Json;
  readonly changeType: ChangeType;
  /**
   * The aspect's name, or the full name of its record as legacy snapshots give it. A `DELETE` of the key aspect, or of
   * none, deletes the whole entity.
   */
  readonly aspectName?: string;
  /** The aspect, or for `PATCH` the patch. */
  readonly value?: Json;
  /** Takes the place of `value` in an `UPSERT`. It runs inside the commit, maybe more than once. */
  readonly edit?: Edit;
  /** Takes the place of `aspectName` and `value` in an `UPSERT`. The URN says what its writes are about. */
  readonly plan?: Plan;
  /** Narrows a `DELETE` to the points of timeseries aspects in this range. */
  readonly range?: TimeRange;
  readonly systemMetadata?: JsonObject;
  /** DataHub's conditions, such as `If-Version-Match`. */
  readonly headers?: Readonly<Record<string, string>>;
}

/** A proposal that an MCP can carry, and so one that any server can submit. */
export type PlainProposal = Proposal & { readonly edit?: never; readonly plan?: never; readonly range?: never };

/** Input that could not be read as a proposal. It keeps its place in a request and ends as rejected. */
export interface Unreadable {
  readonly unreadable: string;
  readonly urn?: string;
  readonly aspectName?: string;
  /** Its `runId` and `pipelineName`, if those could be read. */
  readonly systemMetadata?: JsonObject;
}

/** A pure function of the stored value. `lastVersion` survives a delete, and is 0 if the aspect never existed. */
export type Edit = (
  previous: JsonObject | undefined,
  facts: { readonly lastVersion: number; readonly nextVersion: number },
) => EditResult;

/** A `version` replaces `nextVersion`, and must be above `lastVersion`. */
export type EditResult =
  | { readonly action: 'write'; readonly value: JsonObject; readonly version?: number }
  | { readonly action: 'deleteEntity'; readonly version?: number }
  | { readonly action: 'keep' }
  | ({ readonly action: 'reject' } & Pick<Rejection, 'code' | 'message'>);
