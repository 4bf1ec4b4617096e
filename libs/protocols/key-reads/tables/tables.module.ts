import { Module } from '@nestjs/common';
import { TableReadsController } from '../../druid/table-reads.controller.js';
import { TableSyncController } from '../../druid/table-sync.controller.js';
import { Tables } from '../../../core/catalog/tables.js';

@Module({ controllers: [TableReadsController, TableSyncController], providers: [Tables] })
export class TableReadsModule {}
