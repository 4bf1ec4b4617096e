import type { Provider } from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';
import { Registry } from 'prom-client';
import { Logger } from '#base/logger';
import { LiveModel, LogSource } from '#core/catalog';
import { Readiness, Shutdown } from '#server/http';
import { Settings } from '#server/settings';
import { ReplicaManager } from '../follow/replica-manager.js';
import { Freshness } from '../reads/freshness.js';
import { queryOf } from '../reads/replica-reads.js';
import { SearchStore } from './search-store.js';

export const searchStore: Provider = {
  provide: SearchStore,
  inject: [
    Settings,
    ReplicaManager,
    Freshness,
    LogSource,
    LiveModel,
    Logger,
    Shutdown,
    Readiness,
    Registry,
    HttpAdapterHost,
  ],
  async useFactory(
    settings: Settings,
    manager: ReplicaManager,
    freshness: Freshness,
    log: LogSource,
    liveModel: LiveModel,
    logger: Logger,
    shutdown: Shutdown,
    readiness: Readiness,
    metrics: Registry,
    host: HttpAdapterHost,
  ): Promise<SearchStore> {
    const replica: SearchStore = { queryOf: (name) => queryOf(manager, name, settings.queryTimeout) };
    if (!settings.searchUrl) return replica;
    const { OpenSearchStore } = await import('./opensearch-store.js');
    const parts = { settings, manager, freshness, log, liveModel, logger, shutdown, readiness, metrics, host };
    return OpenSearchStore.open(settings.searchUrl, { ...parts, replica });
  },
};
