import { Module } from '@nestjs/common';
import { loadModel } from '#registry';
import { Settings } from '#settings';
import { ModelLog } from '../writer/model-log.js';
import { ConfigController } from './config.controller.js';

/** Loads the model in a factory, so that it is being served before any module's `onModuleInit` runs. */
@Module({
  controllers: [ConfigController],
  providers: [
    {
      provide: 'model',
      inject: [ModelLog, Settings],
      useFactory: (log: ModelLog, settings: Settings) => log.publish(loadModel(settings.models).definition),
    },
  ],
})
export class ModelsModule {}
