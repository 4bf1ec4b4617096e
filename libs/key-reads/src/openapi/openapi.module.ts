import { Module } from '@nestjs/common';
import { BatchReadsController } from './batch-reads.controller.js';
import { EntityReadsController } from './entity-reads.controller.js';
import { SpecificationsController } from './specifications.controller.js';

@Module({ controllers: [BatchReadsController, EntityReadsController, SpecificationsController] })
export class OpenApiReadsModule {}
