import { Global, Module } from '@nestjs/common';
import { AspectSource, Catalog, LiveModel } from '#core/catalog';
import { EntitiesController } from '../native/entities.controller.js';
import { OpenApiReadsModule } from './openapi/openapi.module.js';
import { RestliReadsModule } from './restli/restli.module.js';
import { TableReadsModule } from './tables/tables.module.js';

/** The routes that read by key. A coordinator and a broker both answer them, each from its own `AspectSource`. */
@Global()
@Module({
  imports: [RestliReadsModule, OpenApiReadsModule, TableReadsModule],
  controllers: [EntitiesController],
  providers: [
    {
      provide: Catalog,
      inject: [AspectSource, LiveModel],
      useFactory: (source: AspectSource, model: LiveModel) => new Catalog(source, model),
    },
  ],
  exports: [Catalog],
})
export class KeyReadsModule {}
