import { setImmediate as otherRequests } from 'node:timers/promises';
import DataLoader from 'dataloader';
import { oneAtATime } from '#base/async';
import { Failure, isFailure } from '#base/errors';
import { stringifyJson, type JsonObject } from '#base/json';
import { entityTypeOf, parseUrn } from '#base/urn';
import type { Model } from '#model/registry';
import { withSignal, type Principal } from '#core/access';
import type { EntitySummary } from '#core/api';
import type { Catalog, Graph, Past, ProposalSink, ReadAspect, ReplicaStatus, Search } from '#core/catalog';
import { Budget, COSTS } from './budget.js';

export interface Ports {
  readonly catalog: Catalog;
  readonly search: Search;
  readonly graph: Graph;
  readonly past: Past;
  readonly sink: ProposalSink;
  readonly replica: ReplicaStatus;
}

/** What an entity's fields resolve from. Nothing is loaded until a field asks for it. */
export interface EntityRef {
  readonly urn: string;
  /** Its aspects at the moment of an `asOf`, which stand in for the current ones. */
  readonly past?: readonly ReadAspect[];
}

interface AspectRequest {
  readonly urn: string;
  readonly aspectName: string;
}

/** Gives one value for each URN, in order. */
export type BatchedRead<Value> = (urns: readonly string[], reads: Reads) => Promise<Value[]>;

const maxBatchSize = 1000;

/** The reads of one request, made as its caller. Those of one level of the query go out together, each once. */
export class Reads {
  readonly budget = new Budget();
  readonly principal: Principal;
  /** The mutations that have been committed, by their names in the reply. */
  readonly applied: string[] = [];
  private readonly stopping = new AbortController();
  private readonly queue = oneAtATime();
  private readonly loaders = new Map<BatchedRead<unknown>, DataLoader<string, unknown>>();
  private readonly answers = new Map<string, unknown>();
  /** Set by a write, and started by the first read after it. */
  private catchUp?: () => Promise<void>;
  private readonly summariesOf = (urns: readonly string[]): Promise<(EntitySummary | undefined)[]> =>
    this.loadSummaries(urns);
  private readonly entitiesOf = (urns: readonly string[]): Promise<ReadAspect[][]> => this.loadEntities(urns);
  private readonly singleAspects = new DataLoader((requests: readonly AspectRequest[]) => this.loadAspects(requests), {
    cacheKeyFn: ({ urn, aspectName }) => `${aspectName} ${urn}`,
  });

  constructor(
    readonly model: Model,
    principal: Principal,
    readonly ports: Ports,
  ) {
    const { signal } = principal;
    if (signal?.aborted) this.stop(signal.reason);
    signal?.addEventListener('abort', () => this.stop(signal.reason));
    this.principal = withSignal(principal, this.signal);
  }

  get signal(): AbortSignal {
    return this.stopping.signal;
  }

  /** Ends the read that is running, and fails those that are to come. */
  stop(reason: unknown): void {
    this.stopping.abort(reason);
  }

  /** One read that cannot be batched. */
  query<Answer>(read: (ports: Ports) => Promise<Answer>, cost: number = COSTS.query): Promise<Answer> {
    this.budget.spend(cost);
    return this.inTurn(read);
  }

  /** Shares one answer between the fields that ask the same, as those of a page's datasets do about their domain. */
  once<Answer>(question: readonly unknown[], ask: () => Answer): Answer {
    const key = stringifyJson(question);
    if (!this.answers.has(key)) this.answers.set(key, ask());
    return this.answers.get(key) as Answer;
  }

  /** Calls `read` once for all the entities of one level of the query. */
  batched<Value>(read: BatchedRead<Value>, urn: string): Promise<Value> {
    this.budget.spend(COSTS.batchedRead);
    const loader =
      this.loaders.get(read) ?? new DataLoader((urns: readonly string[]) => read(urns, this), { maxBatchSize });
    this.loaders.set(read, loader);
    return loader.load(urn) as Promise<Value>;
  }

  /** Makes the reads that follow see the mutation. */
  noteApplied(name: string): void {
    this.applied.push(name);
    this.loaders.clear();
    this.answers.clear();
    this.singleAspects.clearAll();
    let caughtUp: Promise<void> | undefined;
    this.catchUp = () => (caughtUp ??= this.ports.replica.catchUp());
  }

  /** Throws unless the text is the URN of a registered entity type. */
  locate(urn: string): EntityRef {
    return { urn: this.ports.catalog.locate(urn).urn };
  }

  async locateReadable(urn: string): Promise<EntityRef> {
    return { urn: (await this.ports.catalog.locateFor(this.principal, 'READ', urn)).urn };
  }

  /** From the URN alone, so it is there for an entity that is only referred to. */
  key({ urn }: EntityRef): JsonObject | undefined {
    const parsed = parseUrn(urn);
    const key = parsed.ok ? this.model.entity(entityTypeOf(urn))?.keyOf(parsed.value) : undefined;
    return key?.ok ? key.value : undefined;
  }

  summary({ urn }: EntityRef): Promise<EntitySummary | undefined> {
    return this.batched(this.summariesOf, urn);
  }

  async aspect({ urn, past }: EntityRef, aspectName: string): Promise<ReadAspect | undefined> {
    this.budget.spend(COSTS.batchedRead);
    return past
      ? past.find((aspect) => aspect.aspectName === aspectName)
      : this.singleAspects.load({ urn, aspectName });
  }

  /** The aspect's value, which the model has checked to be of that shape. */
  async value<Value = JsonObject>(entity: EntityRef, aspectName: string): Promise<Value | undefined> {
    return (await this.aspect(entity, aspectName))?.value as Value | undefined;
  }

  async aspects({ urn, past }: EntityRef): Promise<readonly ReadAspect[]> {
    if (past) this.budget.spend(COSTS.batchedRead);
    return past ?? this.batched(this.entitiesOf, urn);
  }

  /** One at a time, so that a request of many queries takes one place among other callers' and can stop between them. */
  private inTurn<Answer>(read: (ports: Ports) => Promise<Answer>): Promise<Answer> {
    return this.queue(async () => {
      // A read by key can end without a turn of the event loop.
      await otherRequests();
      await this.catchUp?.();
      this.signal.throwIfAborted();
      if (this.budget.exhausted) throw new Failure('tooLarge', 'the query has used up its budget');
      return read(this.ports).catch((error: unknown) => {
        if (isFailure(error, 'overloaded')) this.stop(error);
        throw error;
      });
    });
  }

  private async loadSummaries(urns: readonly string[]): Promise<(EntitySummary | undefined)[]> {
    const found = await this.inTurn(({ search }) => search.summaries(urns, this.principal));
    const byUrn = new Map(found.map((summary) => [summary.urn, summary]));
    return urns.map((urn) => byUrn.get(urn));
  }

  private async loadEntities(urns: readonly string[]): Promise<ReadAspect[][]> {
    await this.catchUp?.();
    const byUrn = new Map(urns.map((urn) => [urn, [] as ReadAspect[]]));
    for (const aspect of await this.ports.catalog.aspects(this.principal, urns)) byUrn.get(aspect.urn)?.push(aspect);
    return urns.map((urn) => byUrn.get(urn) ?? []);
  }

  private async loadAspects(requests: readonly AspectRequest[]): Promise<(ReadAspect | undefined)[]> {
    await this.catchUp?.();
    const urns = [...new Set(requests.map(({ urn }) => urn))];
    const names = [...new Set(requests.map(({ aspectName }) => aspectName))];
    const found = await this.ports.catalog.aspects(this.principal, urns, names);
    const byKey = new Map(found.map((aspect) => [`${aspect.aspectName} ${aspect.urn}`, aspect]));
    return requests.map(({ urn, aspectName }) => byKey.get(`${aspectName} ${urn}`));
  }
}
