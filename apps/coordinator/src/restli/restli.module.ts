import { Module } from '@nestjs/common';
import { DeleteController } from './delete.controller.js';
import { IngestController } from './ingest.controller.js';

@Module({ controllers: [IngestController, DeleteController] })
export class RestliWritesModule {}
