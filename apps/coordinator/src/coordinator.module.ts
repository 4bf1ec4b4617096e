import { Module } from '@nestjs/common';
import { KeyReadsModule } from '#protocols/key-reads';
import { HistoryModule } from './history/history.module.js';
import { IndexQueriesModule } from './index-queries.module.js';
import { KafkaModule } from '../../../libs/protocols/kafka/coordinator-streams.js';
import { LogModule } from './log/log.module.js';
import { ModelsModule } from './models/models.module.js';
import { OpenApiWritesModule } from './openapi/openapi.module.js';
import { OperationsModule } from './operations/operations.module.js';
import { ProposalsController } from '../../../libs/protocols/native/proposals.controller.js';
import { RejectionsController } from '../../../libs/protocols/native/rejections.controller.js';
import { PushModule } from './push/push.module.js';
import { RestliWritesModule } from './restli/restli.module.js';
import { RunsModule } from './runs/runs.module.js';
import { SchemaRegistryModule } from '../../../libs/protocols/kafka/schema-registry/schema-registry.module.js';
import { StoreModule } from './store.module.js';
import { TableWritesModule } from './tables/tables.module.js';
import { WriterModule } from './writer/writer.module.js';

/** Proposals in, log out. */
@Module({
  imports: [
    StoreModule,
    WriterModule,
    ModelsModule,
    LogModule,
    KeyReadsModule,
    HistoryModule,
    RunsModule,
    OperationsModule,
    RestliWritesModule,
    OpenApiWritesModule,
    TableWritesModule,
    SchemaRegistryModule,
    KafkaModule,
    PushModule,
  ],
  controllers: [ProposalsController, RejectionsController],
})
export class CoordinatorModule {}

/** The coordinator in a process without a broker. */
@Module({ imports: [CoordinatorModule, IndexQueriesModule] })
export class LoneCoordinatorModule {}
