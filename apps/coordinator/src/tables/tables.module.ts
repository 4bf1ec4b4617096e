import { Module } from '@nestjs/common';
import { DeltasController } from './deltas.controller.js';
import { OtherRoutesController } from './other-routes.controller.js';
import { TableWritesController } from './table-writes.controller.js';

@Module({ controllers: [TableWritesController, DeltasController, OtherRoutesController] })
export class TableWritesModule {}
