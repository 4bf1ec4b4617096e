import { Module } from '@nestjs/common';
import { DeleteController } from '../../../../libs/protocols/restli/delete.controller.js';
import { IngestController } from '../../../../libs/protocols/restli/ingest.controller.js';

@Module({ controllers: [IngestController, DeleteController] })
export class RestliWritesModule {}
