import { Global, Module } from '@nestjs/common';
import { LogSource, Past } from '#core/catalog';
import { ChangesController } from '../../../../libs/protocols/native/changes.controller.js';
import { Feed } from './feed.js';
import { LocalLog } from './local-log.js';
import { LocalPast } from './local-past.js';
import { SyncController } from '../../../../libs/protocols/native/sync/sync.controller.js';

/** The ways out of the log: to followers, to feed readers, and into the past. */
@Global()
@Module({
  controllers: [SyncController, ChangesController],
  providers: [Feed, { provide: LogSource, useClass: LocalLog }, { provide: Past, useClass: LocalPast }],
  exports: [LogSource, Past],
})
export class LogModule {}
