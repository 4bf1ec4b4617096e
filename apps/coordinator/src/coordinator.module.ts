import { Module, type Provider } from '@nestjs/common';
import { Registry } from 'prom-client';
import { Logger } from '#base/logger';
import {
  Alarms,
  AspectCounts,
  AspectSource,
  Catalog,
  ChangeFeed,
  Deletes,
  DryRun,
  History,
  IdleEntities,
  LiveModel,
  LogSource,
  LogSync,
  Maintenance,
  ModelStatus,
  Past,
  PersonalTokens,
  PlanSink,
  Permissions,
  permissionsIn,
  Pipelines,
  Preview,
  ProposalSink,
  Rejections,
  Runs,
  SchemaStore,
  Sessions,
  SignIns,
  StreamIntake,
  Subscriber,
  Subscriptions,
  Tables,
  TableWrites,
  WriteTraces,
} from '#core/catalog';
import {
  AvroSchemas,
  CurrentAspects,
  Database,
  Holds,
  LogReader,
  RejectionStore,
  Relays,
  StreamPositions,
  SubscriptionStore,
} from '#storage/postgres';
import { construct, Shutdown } from '#server/http';
import { Settings } from '#server/settings';
import { IndexQueries } from './index-queries.js';
import { LocalAlarms } from './log/local-alarms.js';
import { LocalAspectCounts } from './log/local-aspect-counts.js';
import { LocalFeed } from './log/local-feed.js';
import { LocalHistory } from './log/local-history.js';
import { localIdleEntities } from './log/local-idle-entities.js';
import { LocalLog, logSync } from './log/local-log.js';
import { LocalPast } from './log/local-past.js';
import { LocalPipelines } from './log/local-pipelines.js';
import { LocalRejections } from './log/local-rejections.js';
import { LocalWriteTraces } from './log/local-write-traces.js';
import { Exports } from './maintenance/exports.js';
import { localMaintenance } from './maintenance/local-maintenance.js';
import { Retention } from './maintenance/retention.js';
import { ModelFolders } from './models/model-folders.js';
import { IssuedCredentials } from './people/issued-credentials.js';
import { LocalPersonalTokens } from './people/local-personal-tokens.js';
import { LocalSessions } from './people/local-sessions.js';
import { localSignIns } from './people/local-sign-ins.js';
import { LocalRuns } from './runs/local-runs.js';
import { Rollbacks } from './runs/rollbacks.js';
import { RunChanges } from './runs/run-changes.js';
import { StoreModule } from './store.module.js';
import { LogSubscriber } from './subscriber/log-subscriber.js';
import { SubscriptionHolds } from './subscriber/subscription-holds.js';
import { LocalSubscriptions } from './subscriptions/local-subscriptions.js';
import { LocalDeletes } from './writer/local-deletes.js';
import { LocalDryRun } from './writer/local-dry-run.js';
import { localIntake } from './writer/local-intake.js';
import { LocalTableWrites } from './writer/local-table-writes.js';
import { ModelLog } from './writer/model-log.js';
import { Writer } from './writer/writer.js';

/** All that the protocols, and a broker in the same process, can see of the coordinator. */
const PORTS: Provider[] = [
  { provide: AspectSource, useExisting: CurrentAspects },
  construct(Catalog, AspectSource, LiveModel),
  construct(Tables, Catalog),
  { provide: LogSource, useClass: LocalLog },
  { provide: Past, useClass: LocalPast },
  { provide: LogSync, inject: [LogSource], useFactory: logSync },
  { provide: History, useClass: LocalHistory },
  { provide: ChangeFeed, useClass: LocalFeed },
  { provide: Rejections, useClass: LocalRejections },
  { provide: WriteTraces, useClass: LocalWriteTraces },
  { provide: AspectCounts, useClass: LocalAspectCounts },
  { provide: Permissions, inject: [Catalog], useFactory: permissionsIn },
  { provide: Pipelines, useClass: LocalPipelines },
  { provide: Runs, useClass: LocalRuns },
  { provide: Maintenance, inject: [Retention, Exports, Database], useFactory: localMaintenance },
  { provide: ModelStatus, useExisting: ModelFolders },
  { provide: ProposalSink, useExisting: Writer },
  { provide: PlanSink, useExisting: Writer },
  { provide: IdleEntities, inject: [CurrentAspects], useFactory: localIdleEntities },
  { provide: SchemaStore, useExisting: AvroSchemas },
  { provide: StreamIntake, inject: [Writer, StreamPositions], useFactory: localIntake },
  { provide: Subscriber, useExisting: LogSubscriber },
  { provide: Subscriptions, useClass: LocalSubscriptions },
  { provide: Alarms, useClass: LocalAlarms },
  { provide: SignIns, inject: [Writer, SubscriptionStore], useFactory: localSignIns },
  { provide: Sessions, useClass: LocalSessions },
  { provide: PersonalTokens, useClass: LocalPersonalTokens },
  { provide: Deletes, useClass: LocalDeletes },
  { provide: TableWrites, useClass: LocalTableWrites },
  { provide: DryRun, useClass: LocalDryRun },
  { provide: Preview, useExisting: DryRun },
];

const INTERNAL: Provider[] = [
  construct(LogSubscriber, LogReader, LogSource, RejectionStore, Relays, SubscriptionHolds, Shutdown, Registry, Logger),
  construct(SubscriptionHolds, Holds, Settings, Shutdown, Logger),
  Exports,
  IndexQueries,
  IssuedCredentials,
  ModelFolders,
  ModelLog,
  Retention,
  Rollbacks,
  RunChanges,
  Writer,
  // In a factory, so that the model is being served before any `onModuleInit` runs.
  { provide: 'model', inject: [ModelFolders], useFactory: (folders: ModelFolders) => folders.load() },
];

/** Proposals in, log out. */
@Module({
  imports: [StoreModule],
  providers: [...PORTS, ...INTERNAL],
  exports: PORTS,
})
export class CoordinatorModule {}
