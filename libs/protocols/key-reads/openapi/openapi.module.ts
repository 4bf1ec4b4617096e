import { Module } from '@nestjs/common';
import { BatchReadsController } from './batch-reads.controller.js';
import { DocumentController } from './document.controller.js';
import { EntityReadsController } from './entity-reads.controller.js';
import { SpecificationsController } from './specifications.controller.js';

@Module({ controllers: [BatchReadsController, DocumentController, EntityReadsController, SpecificationsController] })
export class OpenApiReadsModule {}
