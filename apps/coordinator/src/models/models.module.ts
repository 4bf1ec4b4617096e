import { Module } from '@nestjs/common';
import { ConfigController } from '../../../../libs/protocols/restli/config.controller.js';
import { ModelFolders } from './model-folders.js';

/** Loads the model in a factory, so that it is being served before any module's `onModuleInit` runs. */
@Module({
  controllers: [ConfigController],
  providers: [
    ModelFolders,
    { provide: 'model', inject: [ModelFolders], useFactory: (folders: ModelFolders) => folders.load() },
  ],
})
export class ModelsModule {}
