import { Module } from '@nestjs/common';
import { AspectsController } from '../../restli/aspects.controller.js';
import { EntitiesV2Controller } from '../../restli/entities-v2.controller.js';

@Module({ controllers: [AspectsController, EntitiesV2Controller] })
export class RestliReadsModule {}
