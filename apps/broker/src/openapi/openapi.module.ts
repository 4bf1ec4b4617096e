import { Module } from '@nestjs/common';
import { EntityScrollController } from './entity-scroll.controller.js';
import { LineageScrollController } from './lineage-scroll.controller.js';
import { RelationshipsController } from './relationships.controller.js';
import { TimeseriesScrollController } from './timeseries-scroll.controller.js';

@Module({
  controllers: [EntityScrollController, RelationshipsController, LineageScrollController, TimeseriesScrollController],
})
export class OpenApiIndexModule {}
