import { Module, type Provider } from '@nestjs/common';
import { Registry } from 'prom-client';
import {
  AspectSource,
  Catalog,
  LiveModel,
  LogSource,
  Past,
  ProposalSink,
  SchemaStore,
  StreamIntake,
  Subscriber,
  Tables,
} from '#core/catalog';
import { construct, Shutdown } from '#server/http';
import { AvroSchemas, LogReader, Rejections, Relays } from '#storage/postgres';
import { History } from './history/history.js';
import { IndexQueries } from './index-queries.js';
import { Feed } from './log/feed.js';
import { LocalLog } from './log/local-log.js';
import { LocalPast } from './log/local-past.js';
import { Exports } from './maintenance/exports.js';
import { Retention } from './maintenance/retention.js';
import { ModelFolders } from './models/model-folders.js';
import { Rollbacks } from './runs/rollbacks.js';
import { StoreModule } from './store.module.js';
import { LogSubscriber } from './subscriber/log-subscriber.js';
import { LocalIntake } from './writer/local-intake.js';
import { ModelLog } from './writer/model-log.js';
import { Writer } from './writer/writer.js';

/** All that the protocols, and a broker in the same process, can see of the coordinator. */
const PORTS: Provider[] = [
  construct(Catalog, AspectSource, LiveModel),
  construct(Tables, Catalog),
  { provide: LogSource, useClass: LocalLog },
  { provide: Past, useClass: LocalPast },
  { provide: ProposalSink, useExisting: Writer },
  { provide: SchemaStore, useExisting: AvroSchemas },
  { provide: StreamIntake, useClass: LocalIntake },
  { provide: Subscriber, useExisting: LogSubscriber },
];

const INTERNAL: Provider[] = [
  construct(LogSubscriber, LogReader, LogSource, Rejections, Relays, Shutdown, Registry),
  Exports,
  Feed,
  History,
  IndexQueries,
  ModelFolders,
  ModelLog,
  Retention,
  Rollbacks,
  Writer,
  // In a factory, so that the model is being served before any `onModuleInit` runs.
  { provide: 'model', inject: [ModelFolders], useFactory: (folders: ModelFolders) => folders.load() },
];

/** Proposals in, log out. */
@Module({
  imports: [StoreModule],
  providers: [...PORTS, ...INTERNAL],
  exports: [...PORTS, ...INTERNAL, StoreModule],
})
export class CoordinatorModule {}
