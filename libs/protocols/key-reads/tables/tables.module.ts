import { Module } from '@nestjs/common';
import { TableReadsController } from './table-reads.controller.js';
import { TableSyncController } from './table-sync.controller.js';
import { Tables } from './tables.js';

@Module({ controllers: [TableReadsController, TableSyncController], providers: [Tables] })
export class TableReadsModule {}
