import { Module } from '@nestjs/common';
import { BatchReadsController } from '../../openapi/reads/batch-reads.controller.js';
import { DocumentController } from '../../openapi/document/document.controller.js';
import { EntityReadsController } from '../../openapi/reads/entity-reads.controller.js';
import { SpecificationsController } from '../../openapi/reads/specifications.controller.js';

@Module({ controllers: [BatchReadsController, DocumentController, EntityReadsController, SpecificationsController] })
export class OpenApiReadsModule {}
