import { Module } from '@nestjs/common';
import { DeletesController } from './deletes.controller.js';
import { OpenApiWriter } from './openapi-writer.js';
import { WritesController } from './writes.controller.js';

@Module({ controllers: [WritesController, DeletesController], providers: [OpenApiWriter] })
export class OpenApiWritesModule {}
