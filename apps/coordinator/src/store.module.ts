import { Module, type OnApplicationShutdown, type Provider } from '@nestjs/common';
import { Logger } from '#base/logger';
import {
  AvroSchemas,
  CredentialStore,
  CurrentAspects,
  Database,
  Deliveries,
  Extents,
  HeadWatch,
  Holds,
  LogReader,
  Outlines,
  RejectionSearch,
  RejectionStore,
  Relays,
  RunFacts,
  RunStore,
  StreamPositions,
  SubscriptionStore,
  Watched,
} from '#storage/postgres';
import { construct, Readiness } from '#server/http';
import { Settings } from '#server/settings';

const providers: Provider[] = [
  {
    provide: Database,
    inject: [Settings, Logger],
    useFactory: (settings: Settings, logger: Logger) => Database.open(settings, logger),
  },
  { provide: HeadWatch, inject: [Database], useFactory: (database: Database) => new HeadWatch(database) },
  construct(LogReader, Database, HeadWatch),
  construct(AvroSchemas, Database),
  construct(CredentialStore, Database),
  construct(CurrentAspects, Database),
  construct(Extents, Database),
  construct(Holds, Database),
  construct(RejectionSearch, Database),
  construct(RejectionStore, Database),
  construct(Relays, Database),
  construct(RunFacts, Database),
  construct(RunStore, Database),
  construct(StreamPositions, Database),
  construct(SubscriptionStore, Database),
  construct(Deliveries, Database),
  construct(Outlines, Database),
  construct(Watched, Database),
];

/** Opens the database, and closes it after the last request has been answered. */
@Module({ providers, exports: providers })
export class StoreModule implements OnApplicationShutdown {
  constructor(
    private readonly database: Database,
    private readonly watch: HeadWatch,
    readiness: Readiness,
  ) {
    readiness.add('database', () => database.requireWritable().then(() => undefined));
  }

  async onApplicationShutdown(): Promise<void> {
    await this.watch.close();
    await this.database.close();
  }
}
