import { Module } from '@nestjs/common';
import { AspectsController } from './aspects.controller.js';
import { EntitiesV2Controller } from './entities-v2.controller.js';

@Module({ controllers: [AspectsController, EntitiesV2Controller] })
export class RestliReadsModule {}
