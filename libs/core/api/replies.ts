import type { Difference } from '#core/diff';
import type { ChangeKind, Run, ListedRejection } from '#core/events';
import type { JsonObject } from '#base/json';

export interface ProposalResult {
  readonly status: 'applied' | 'unchanged' | 'rejected';
  readonly urn?: string;
  readonly aspectName?: string;
  readonly error?: string;
  readonly warnings?: readonly string[];
}

export interface ProposalsReply {
  readonly results: readonly ProposalResult[];
  /** Of a dry run: what would be logged. */
  readonly changes?: readonly ValueChange[];
  /** Of a dry run that passed through a broker. */
  readonly impact?: readonly Impact[];
}

export interface ValueChange {
  readonly kind: ChangeKind;
  readonly urn: string;
  readonly aspectName: string;
  readonly changeType: 'UPSERT' | 'DELETE';
  readonly value?: JsonObject;
  readonly previousValue?: JsonObject;
  readonly diff?: readonly Difference[];
}

export interface LoggedChange extends ValueChange {
  readonly sequence: number;
  readonly time: number;
  readonly actor: string;
  readonly runId: string;
  readonly version: number;
  /** In a history: why the change has no diff. */
  readonly erased?: 'purged' | 'trimmed';
}

export interface ChangesReply {
  readonly changes: readonly LoggedChange[];
  readonly through: number;
  readonly head: number;
}

export interface HistoryReply {
  readonly changes: readonly LoggedChange[];
  readonly cursor?: string;
}

export interface EntityReply {
  readonly urn: string;
  readonly entityType: string;
  readonly aspects: Readonly<Record<string, { value: JsonObject; version: number; sequence: number }>>;
}

export interface SearchReply {
  readonly total: number;
  readonly results: readonly { urn: string; entityType: string; name: string }[];
  readonly cursor?: string;
  readonly correctedText?: string;
}

export interface LineageReply {
  readonly nodes: readonly { urn: string; distance: number }[];
  readonly edges: readonly { upstream: string; downstream: string }[];
  readonly truncated: boolean;
}

export interface RejectionsReply {
  readonly rejections: readonly StoredRejection[];
  readonly cursor?: string;
}

export type StoredRejection = ListedRejection;

export interface Affected {
  readonly urn: string;
  readonly distance: number;
  readonly owners: readonly string[];
  /** Its columns that come from a broken one. */
  readonly columns?: readonly string[];
}

/** What lies downstream of an entity that a dry run would break. */
export interface Impact {
  readonly urn: string;
  readonly downstream: readonly Affected[];
  readonly truncated: boolean;
}

export type { Run };

export interface RunsReply {
  readonly runs: readonly Run[];
  readonly cursor?: string;
}

export interface RunReply extends HistoryReply {
  readonly run: Run;
}

export interface RollbackReply {
  /** The rollback's own run, if it logged anything. */
  readonly runId?: string;
  readonly entities: number;
  readonly restored: number;
  readonly deleted: number;
  readonly kept: number;
  /** The first of those restored or deleted. */
  readonly changes: readonly ValueChange[];
  /** The first of those kept. */
  readonly conflicts: readonly {
    readonly urn: string;
    readonly aspectName: string;
    readonly reason: 'editedLater' | 'trimmed' | 'inUse';
    readonly runId?: string;
    readonly actor?: string;
  }[];
}

export interface Verdict {
  readonly sequence: number;
  readonly problems: readonly string[];
  readonly repaired?: boolean;
}

export interface PurgeReply {
  readonly sequence: number;
  readonly erased: number;
  readonly rejections: number;
}

export interface TrimReply {
  readonly trimmedThrough: number;
  readonly removed: number;
}
