import type { OnApplicationBootstrap, OnApplicationShutdown, OnModuleInit } from '@nestjs/common';
import type { HttpAdapterHost } from '@nestjs/core';
import type { FastifyInstance } from 'fastify';
import type { Registry } from 'prom-client';
import { Failure } from '#base/errors';
import type { Logger } from '#base/logger';
import type { Model } from '#model/registry';
import { hidesReferences, type Principal } from '#core/access';
import { queryTimedOut, type Behind, type LiveModel, type LogSource } from '#core/catalog';
import {
  Connection,
  Indices,
  openSearchReader,
  searchAll,
  type FactSource,
  type OpenSearchReader,
} from '#storage/opensearch';
import type { Readiness, Shutdown } from '#server/http';
import { readPem, type Settings } from '#server/settings';
import type { ReplicaManager } from '../follow/replica-manager.js';
import { TIMEOUT_MS, type Freshness } from '../reads/freshness.js';
import { addBehindHook } from './behind-hook.js';
import { externalIndex } from './external-index.js';
import { IndexWatch } from './index-watch.js';
import { addSearchWarnings, registerSearchMetrics } from './search-report.js';
import type { Asking, ExternalIndex, SearchStore, TextQuery } from './search-store.js';
import { SearchWriter } from './search-writer.js';

const START_TIMEOUT_MS = 5000;

interface Parts {
  readonly settings: Settings;
  readonly manager: ReplicaManager;
  readonly freshness: Freshness;
  readonly log: LogSource;
  readonly liveModel: LiveModel;
  readonly logger: Logger;
  readonly shutdown: Shutdown;
  readonly readiness: Readiness;
  readonly metrics: Registry;
  readonly host: HttpAdapterHost;
  readonly replica: SearchStore;
}

/** Answers searches from OpenSearch, and takes part in writing to it. */
export class OpenSearchStore implements SearchStore, OnModuleInit, OnApplicationBootstrap, OnApplicationShutdown {
  readonly external: ExternalIndex;
  private readonly watch: IndexWatch;
  private readonly writer: SearchWriter;
  private readonly running = new Set<AbortController>();
  /** A request that may take an old answer waits once, however many searches it makes. */
  private readonly waits = new WeakMap<object, Promise<Behind>>();
  private forModel?: { readonly model: Model; readonly reader: OpenSearchReader };

  private constructor(
    private readonly indices: Indices,
    private readonly parts: Parts,
  ) {
    const { settings, manager, freshness, log, logger, shutdown, readiness, metrics } = parts;
    this.watch = new IndexWatch(indices, manager, freshness, logger, (why) => {
      for (const query of this.running) query.abort(new Failure('unavailable', why));
    });
    this.writer = new SearchWriter(indices, manager, freshness, log, logger);
    this.writer.on('advanced', (index) => this.watch.noteWritten(index));
    this.external = externalIndex(indices, this.watch, shutdown.signal);
    registerSearchMetrics(metrics, this.watch, this.writer);
    addSearchWarnings(readiness, this.watch, this.writer, settings.auth === undefined);
    shutdown.signal.addEventListener('abort', () => void this.writer.stop());
  }

  static async open(urls: readonly string[], parts: Parts): Promise<OpenSearchStore> {
    const {
      searchTlsCa,
      searchUsername: username,
      searchPassword: password,
      searchIndex,
      searchShards,
    } = parts.settings;
    const auth = username !== undefined && password !== undefined ? { username, password } : undefined;
    const connection = await Connection.open({ urls, auth, ca: readPem('--search-tls-ca', searchTlsCa) });
    return new OpenSearchStore(new Indices(connection, searchIndex, searchShards), parts);
  }

  onModuleInit(): void {
    addBehindHook(this.parts.host.httpAdapter.getInstance<FastifyInstance>());
  }

  /** Holds the start back for a first index of a small catalog, but not for an OpenSearch that is down. */
  async onApplicationBootstrap(): Promise<void> {
    this.writer.start();
    this.watch.start();
    await this.watch.until(() => this.watch.sequence !== undefined, START_TIMEOUT_MS).catch(() => undefined);
  }

  async onApplicationShutdown(): Promise<void> {
    await Promise.all([this.writer.stop(), this.watch.stop()]);
    await this.indices.connection.close();
  }

  queryOf<Name extends TextQuery>(name: Name): Asking<Name> {
    const inReplica = this.parts.replica.queryOf(name);
    return async (query, principal) => {
      // The shared documents hold the references that such a caller may not even match.
      if (hidesReferences(principal.readScope)) return inReplica(query, principal);
      await this.awaitIndex(principal);
      const ask = (signal: AbortSignal): Promise<unknown> => this.reader()[name](query, principal.readScope, signal);
      return (await this.within(principal, ask)) as Awaited<ReturnType<Asking<Name>>>;
    };
  }

  /** A caller that cannot be told of an old answer gets none. */
  private async awaitIndex({ onBehind, signal }: Principal): Promise<void> {
    if (onBehind) {
      const wait = this.waits.get(onBehind) ?? this.watch.behind(TIMEOUT_MS.native, signal);
      this.waits.set(onBehind, wait);
      const behind = await wait;
      return behind === 0 ? undefined : onBehind(behind);
    }
    const behind = await this.watch.behind(TIMEOUT_MS.datahub, signal);
    const state = behind === 'unknown' ? 'being rebuilt' : `${behind} changes behind`;
    if (behind !== 0) throw new Failure('unavailable', `the search index is ${state}: try again`);
  }

  /** Ends a query when its client leaves, its time is up or OpenSearch is found to be down. */
  private async within({ signal }: Principal, ask: (signal: AbortSignal) => Promise<unknown>): Promise<unknown> {
    const { queryTimeout } = this.parts.settings;
    const query = new AbortController();
    const timer = setTimeout(() => query.abort(queryTimedOut(queryTimeout)), queryTimeout);
    this.running.add(query);
    try {
      return await ask(signal ? AbortSignal.any([signal, query.signal]) : query.signal);
    } finally {
      // One that failed may still have requests to make.
      query.abort();
      clearTimeout(timer);
      this.running.delete(query);
    }
  }

  private reader(): OpenSearchReader {
    const { manager, liveModel, settings } = this.parts;
    const { model } = liveModel.current;
    if (this.forModel?.model !== model) {
      const msearch = (bodies: readonly object[], signal?: AbortSignal) =>
        searchAll(this.indices, bodies, { signal, timeoutMs: settings.queryTimeout });
      const facts: FactSource = (name, query, scope, signal) => manager.replica.query(name, query, scope, { signal });
      this.forModel = { model, reader: openSearchReader({ msearch }, facts, model) };
    }
    return this.forModel.reader;
  }
}
