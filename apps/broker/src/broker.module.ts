import { join } from 'node:path';
import { Module, type DynamicModule, type Provider } from '@nestjs/common';
import { AspectSource, Graph, LiveModel, LogSource, ProposalSink, Search } from '#core/catalog';
import { Logger } from '#base/logger';
import { Shutdown } from '#server/http';
import { KeyReadsModule, RemotePastModule } from '#protocols/key-reads';
import { Replica } from '#storage/sqlite';
import { Settings } from '#server/settings';
import { Follower } from './follow/follower.js';
import { Following } from './follow/following.js';
import { modelFromReplica } from './follow/model-from-replica.js';
import { PushController } from '../../../libs/protocols/native/sync/push.controller.js';
import { ReplicaKeeper } from './follow/replica-keeper.js';
import { ReplicaController } from '../../../libs/protocols/native/replica.controller.js';
import { Verifier } from './follow/verifier.js';
import { GraphqlModule } from './graphql/graphql.module.js';
import { KafkaFollowModule } from '../../../libs/protocols/kafka/follow/kafka-follow.js';
import { ImpactHook } from './lineage/impact-hook.js';
import { LineageController } from '../../../libs/protocols/native/lineage.controller.js';
import { OpenApiIndexModule } from './openapi/openapi.module.js';
import { DerivedReads } from './reads/derived-reads.js';
import { FreshnessHook } from './reads/freshness-hook.js';
import { Freshness } from './reads/freshness.js';
import { replicaAspects, replicaGraph, replicaSearch } from './reads/replica-reads.js';
import { CoordinatorLink } from './remote/coordinator-link.js';
import { Forwarder } from './remote/forwarder.js';
import { RemoteLog } from './remote/remote-log.js';
import { RemoteSink } from './remote/remote-sink.js';
import { RestliIndexModule } from './restli/restli.module.js';
import { SearchModule } from './search/search.module.js';
import { WebModule } from './web/web.module.js';

const keeper: Provider = {
  provide: ReplicaKeeper,
  inject: [Settings, LogSource, Logger, Shutdown, LiveModel],
  async useFactory(
    { data, models, role }: Settings,
    log: LogSource,
    logger: Logger,
    shutdown: Shutdown,
    liveModel: LiveModel,
  ) {
    const replica = await Replica.open(join(data, 'replica'), models, (why) =>
      logger.warn('the stored replica cannot be used, and will be rebuilt', { why }),
    );
    const beforeShowing = role === 'broker' ? modelFromReplica(replica, liveModel, models) : undefined;
    return new ReplicaKeeper(replica, { log, logger, stopping: shutdown.signal, beforeShowing });
  },
};

const follower: Provider = {
  provide: Follower,
  inject: [Settings, ReplicaKeeper, LogSource, Logger],
  useFactory: ({ role, follow, kafka }: Settings, replica: ReplicaKeeper, log: LogSource, logger: Logger) =>
    new Follower(replica, log, {
      polls: role === 'serve' || (follow ?? (kafka ? 'kafka' : 'poll')) === 'poll',
      onTrouble(why) {
        if (why) logger.warn('the replica cannot follow the coordinator, and keeps trying', { why });
        else logger.info('the replica follows the coordinator again');
        replica.progress.notify();
      },
    }),
};

/** Log in, reads out. */
@Module({
  imports: [SearchModule, RestliIndexModule, OpenApiIndexModule, GraphqlModule, WebModule],
  controllers: [LineageController, ReplicaController],
  providers: [
    keeper,
    follower,
    Following,
    Freshness,
    FreshnessHook,
    Verifier,
    ImpactHook,
    { provide: Graph, inject: [ReplicaKeeper], useFactory: replicaGraph },
    { provide: Search, inject: [ReplicaKeeper], useFactory: replicaSearch },
  ],
  exports: [Follower, Graph, Search],
})
export class BrokerModule {
  /** A process of its own, which reaches the coordinator over HTTP. */
  static standalone(): DynamicModule {
    return {
      module: BrokerModule,
      global: true,
      imports: [KeyReadsModule, RemotePastModule, KafkaFollowModule],
      controllers: [PushController],
      providers: [
        CoordinatorLink,
        Forwarder,
        { provide: LogSource, useClass: RemoteLog },
        { provide: ProposalSink, useClass: RemoteSink },
        { provide: AspectSource, inject: [ReplicaKeeper], useFactory: replicaAspects },
      ],
      exports: [LogSource, ProposalSink, AspectSource],
    };
  }

  /** Inside `serve`, where the coordinator's module provides the log, the writer, key reads and the model. */
  static embedded(): DynamicModule {
    return { module: BrokerModule, global: true, providers: [DerivedReads] };
  }
}
