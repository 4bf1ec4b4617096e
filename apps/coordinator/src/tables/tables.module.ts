import { Module } from '@nestjs/common';
import { DeltasController } from '../../../../libs/protocols/druid/deltas.controller.js';
import { OtherRoutesController } from '../../../../libs/protocols/druid/other-routes.controller.js';
import { TableWritesController } from '../../../../libs/protocols/druid/table-writes.controller.js';

@Module({ controllers: [TableWritesController, DeltasController, OtherRoutesController] })
export class TableWritesModule {}
