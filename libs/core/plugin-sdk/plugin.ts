import type { Problem } from '#base/errors';
import type { Json, JsonObject } from '#base/json';
import type { Model } from '#model/registry';
import type { AssetProfile, Statements } from '#core/api';
import type { ChangeType, Source } from '#core/events';

export interface Target {
  readonly urn: string;
  readonly entityType: string;
  readonly aspectName: string;
}

/** A proposal that passed the schema check. For `PATCH` there is only the patch; for `DELETE` neither. */
export interface Request<Value = JsonObject> extends Target {
  readonly changeType: ChangeType;
  readonly value?: Value;
  readonly patch?: Json;
}

/** What is about to be stored. Patches have been applied. `value` is absent for a delete, `previous` for a first write. */
export interface Write<Value = JsonObject> extends Target {
  readonly changeType: ChangeType;
  readonly value?: Value;
  readonly previous?: Value;
}

/** One logged change, as an MCL side effect sees it. */
export interface LoggedChange<Value = JsonObject> extends Target {
  readonly sequence: number;
  readonly time: number;
  readonly actor: string;
  readonly changeType: 'UPSERT' | 'DELETE';
  readonly value?: Value;
}

export interface Context<Options = JsonObject> {
  /** The `options` of the plugin's entry in entity-registry.yml. */
  readonly options: Options;
  readonly model: Model;
}

export interface RequestContext<Options = JsonObject> extends Context<Options> {
  readonly actor: string;
  /** The proposal's run. Absent outside any. */
  readonly runId?: string;
  /** Who states what the proposal holds. A side effect has the run and the source of its cause. */
  readonly source: Source;
}

/** Hooks that get this run inside the commit. They must be synchronous and pure, because they may run more than once. */
export interface CommitContext<Options = JsonObject> extends RequestContext<Options> {
  /** The time that the change will carry. */
  readonly now: number;
  /** A versioned aspect as stored, with the earlier proposals of this commit applied. */
  readonly read: (urn: string, aspectName: string) => JsonObject | undefined;
  readonly exists: (urn: string) => boolean;
}

/** Nothing, or an empty list, accepts. */
export type Verdict = string | Problem | readonly (string | Problem)[] | undefined | void;

export interface Validator<Value = JsonObject, Options = JsonObject> {
  /** Runs before the commit, for at most 2 s. The only hook that may be asynchronous. */
  onRequest?(request: Request<Value>, context: RequestContext<Options>): Verdict | Promise<Verdict>;
  /** Runs once all of a request's proposals and side effects are decided, so `read` shows what will be stored. */
  preCommit?(write: Write<Value>, context: CommitContext<Options>): Verdict;
}

/** Hooks return a new value, or nothing to keep it. They never change the one that they are given. */
export interface Mutator<Value = JsonObject, Options = JsonObject> {
  onWrite?(write: Write<Value> & { readonly value: Value }, context: CommitContext<Options>): Value | undefined;
  /** Applied on replies to users and before indexing. The stored value stays as it is. */
  onRead?(read: Target & { readonly value: Value }, context: Context<Options>): Value | undefined;
}

export interface SideProposal {
  readonly urn: string;
  readonly aspectName: string;
  /** `UPSERT` unless given. */
  readonly changeType?: ChangeType;
  readonly value?: Json;
  /** Makes it a default: it is dropped if the aspect exists, or if the request goes on to write it. */
  readonly ifAbsent?: boolean;
}

export interface McpSideEffect<Value = JsonObject, Options = JsonObject> {
  /** Returns proposals to decide in the same transaction. Runs only for writes that change something. */
  propose(write: Write<Value>, context: CommitContext<Options>): readonly SideProposal[] | undefined;
}

/** An aspect or timeseries point that exists only in replicas. */
export interface DerivedEvent {
  readonly urn: string;
  readonly aspectName: string;
  readonly value: JsonObject;
}

export interface MclSideEffect<Value = JsonObject, Options = JsonObject> {
  /** Must depend on the one change alone, so that a rebuild gives the same result. */
  derive(change: LoggedChange<Value>, context: Context<Options>): readonly DerivedEvent[] | undefined;
}

/** An asset as its profile shows it: what all its names say, joined, after read mutators. It has no timeseries points. */
export interface CheckedAsset extends Statements, Pick<AssetProfile, 'urn' | 'names' | 'columns' | 'foreignKeys'> {
  readonly entityType: string;
  /** Each versioned aspect, from the first name that has it. */
  readonly aspects: Readonly<Record<string, JsonObject | undefined>>;
}

/** Refuses no write. Its hooks must depend on the asset and the options alone, so that a rebuild gives the same result. */
export interface Check<Options = JsonObject> {
  /** Narrows the entry's `for`. An asset that it leaves out neither passes nor fails. */
  appliesTo?(asset: CheckedAsset, context: Context<Options>): boolean;
  /** Says what is wrong. */
  check(asset: CheckedAsset, context: Context<Options>): Verdict;
}

export interface PluginsByKind {
  validator: Validator;
  mutator: Mutator;
  mcpSideEffect: McpSideEffect;
  mclSideEffect: MclSideEffect;
  check: Check;
}
