import { Module } from '@nestjs/common';
import { DeletesController } from '../../../../libs/protocols/openapi/writes/deletes.controller.js';
import { OpenApiWriter } from '../../../../libs/protocols/openapi/writes/openapi-writer.js';
import { WritesController } from '../../../../libs/protocols/openapi/writes/writes.controller.js';

@Module({ controllers: [WritesController, DeletesController], providers: [OpenApiWriter] })
export class OpenApiWritesModule {}
