import { join } from 'node:path';
import { Module, type DynamicModule, type Provider } from '@nestjs/common';
import { Logger } from '#base/logger';
import {
  Alerts,
  AspectSource,
  Catalog,
  Checks,
  FollowerFeed,
  Graph,
  LiveModel,
  LogSource,
  Preview,
  Profiles,
  ProposalSink,
  PushReceiver,
  Questions,
  Reach,
  References,
  ReplicaStatus,
  Search,
  Sheets,
  Tables,
  Twins,
} from '#core/catalog';
import { Replica } from '#storage/sqlite';
import { Authenticator } from '#server/auth';
import { construct, Forwarding, KeyReaders, Shutdown, type App } from '#server/http';
import { Settings } from '#server/settings';
import { ReplicaQuestions } from './ask/replica-questions.js';
import { OwnerAlerts } from './alerts/owner-alerts.js';
import { ReplicaReach } from './alerts/replica-reach.js';
import { Follower } from './follow/follower.js';
import { Following } from './follow/following.js';
import { modelFromReplica } from './follow/model-from-replica.js';
import { makingWayFor } from './follow/making-way.js';
import { ReplicaManager } from './follow/replica-manager.js';
import { pushReceiver, replicaStatus } from './follow/replica-ports.js';
import { Verifier } from './follow/verifier.js';
import { AssetProfiles } from './reads/asset-profiles.js';
import { DerivedReads } from './reads/derived-reads.js';
import { FreshnessHook } from './reads/freshness-hook.js';
import { Freshness } from './reads/freshness.js';
import { HangUpHook } from './reads/hang-up-hook.js';
import { ImpactPreview } from './reads/impact-preview.js';
import { LocalSheets } from './reads/local-sheets.js';
import { QueryMetrics } from './reads/query-metrics.js';
import { replicaChecks } from './reads/replica-checks.js';
import { replicaAspects, replicaGraph, replicaSearch } from './reads/replica-reads.js';
import { replicaTwins } from './reads/twin-decisions.js';
import { UnindexedReport } from './reads/unindexed-report.js';
import { ReferenceRemover } from './references/reference-remover.js';
import { CoordinatorClient } from './remote/coordinator-client.js';
import { Forwarder } from './remote/forwarder.js';
import { remoteCredentials } from './remote/remote-credentials.js';
import { REMOTE_PORTS } from './remote/remote-ports.js';
import { SearchStore } from './search/search-store.js';
import { searchStore } from './search/search-store.provider.js';
import { Site } from './web/site.js';
import { WebController } from './web/web.controller.js';

const manager: Provider = {
  provide: ReplicaManager,
  inject: [Settings, LogSource, Logger, Shutdown, LiveModel],
  async useFactory(
    { data, models, role, searchUrl }: Settings,
    log: LogSource,
    logger: Logger,
    shutdown: Shutdown,
    liveModel: LiveModel,
  ) {
    const options = { modelFolders: models, outbox: searchUrl !== undefined };
    const replica = await Replica.open(join(data, 'replica'), options, (why) =>
      logger.warn('the stored replica cannot be used, and will be rebuilt', { why }),
    );
    const beforeShowing = role === 'broker' ? modelFromReplica(replica, liveModel, models) : undefined;
    return new ReplicaManager(replica, { log, logger, stopping: shutdown.signal, beforeShowing });
  },
};

const follower: Provider = {
  provide: Follower,
  inject: [Settings, ReplicaManager, LogSource, KeyReaders, Logger],
  useFactory: (settings: Settings, replica: ReplicaManager, log: LogSource, readers: KeyReaders, logger: Logger) =>
    new Follower(replica, makingWayFor(readers, log), {
      polls: settings.role === 'serve' || (settings.follow ?? (settings.kafka ? 'kafka' : 'poll')) === 'poll',
      onOutage(why) {
        if (why) logger.warn('the replica cannot follow the coordinator, and keeps trying', { why });
        else logger.info('the replica follows the coordinator again');
        replica.progress.notify();
      },
    }),
};

/** What the protocols can see of any broker. */
const PORTS: Provider[] = [
  { provide: FollowerFeed, useExisting: Follower },
  { provide: Graph, inject: [ReplicaManager, Settings], useFactory: replicaGraph },
  { provide: Search, inject: [ReplicaManager, Settings, SearchStore], useFactory: replicaSearch },
  { provide: Twins, inject: [ReplicaManager, Settings, ProposalSink], useFactory: replicaTwins },
  { provide: Checks, inject: [ReplicaManager, Settings, Catalog, SearchStore], useFactory: replicaChecks },
  { provide: Preview, useClass: ImpactPreview },
  { provide: Questions, useClass: ReplicaQuestions },
  { provide: Profiles, useClass: AssetProfiles },
  { provide: Alerts, useClass: OwnerAlerts },
  { provide: Reach, useClass: ReplicaReach },
  { provide: Sheets, useClass: LocalSheets },
  { provide: References, useClass: ReferenceRemover },
  { provide: ReplicaStatus, inject: [ReplicaManager, Verifier, Freshness], useFactory: replicaStatus },
];

/** What a lone broker has in place of a coordinator's ports: key reads from its replica, and the rest by asking. */
const COORDINATOR_PORTS: Provider[] = [
  construct(Catalog, AspectSource, LiveModel),
  construct(Tables, Catalog),
  ...REMOTE_PORTS,
  { provide: PushReceiver, inject: [ReplicaManager, Follower], useFactory: pushReceiver },
  { provide: Forwarding, useClass: Forwarder },
];

const credentials: Provider = {
  provide: 'credentials',
  inject: [Authenticator, CoordinatorClient],
  useFactory: (authenticator: Authenticator, client: CoordinatorClient) =>
    authenticator.lookUpWith(remoteCredentials(client)),
};

/** Log in, reads out. */
@Module({
  controllers: [WebController],
  providers: [
    ...PORTS,
    manager,
    follower,
    searchStore,
    Following,
    Freshness,
    FreshnessHook,
    Site,
    HangUpHook,
    QueryMetrics,
    UnindexedReport,
    Verifier,
  ],
  exports: PORTS,
})
export class BrokerModule {
  static alone(): DynamicModule {
    const aspects = { provide: AspectSource, inject: [ReplicaManager], useFactory: replicaAspects };
    return {
      module: BrokerModule,
      providers: [...COORDINATOR_PORTS, CoordinatorClient, aspects, credentials],
      exports: COORDINATOR_PORTS,
    };
  }

  /** Passes on the ports of a coordinator in the same process. */
  static beside(coordinator: App['ports']): DynamicModule {
    return { module: BrokerModule, imports: [coordinator], providers: [DerivedReads], exports: [coordinator] };
  }
}
