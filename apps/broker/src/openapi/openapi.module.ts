import { Module } from '@nestjs/common';
import { EntityScrollController } from '../../../../libs/protocols/openapi/scrolls/entity-scroll.controller.js';
import { LineageScrollController } from '../../../../libs/protocols/openapi/scrolls/lineage-scroll.controller.js';
import { RelationshipsController } from '../../../../libs/protocols/openapi/scrolls/relationships.controller.js';
import { TimeseriesScrollController } from '../../../../libs/protocols/openapi/scrolls/timeseries-scroll.controller.js';

@Module({
  controllers: [EntityScrollController, RelationshipsController, LineageScrollController, TimeseriesScrollController],
})
export class OpenApiIndexModule {}
