import { Controller, Get, Param } from '@nestjs/common';
import type { Principal } from '#core/access';
import { Tables } from '#core/catalog';
import { CATALOG_PATH, requireSchema, type TableId, type TableMetadata } from '#core/tables';
import { Caller, KeyRead } from '#server/http';

/** What a Druid Broker loads at its start. These are lists like any other, so they need no grant to sync. */
@Controller(['sync', `${CATALOG_PATH}/sync`])
export class TableSyncController {
  constructor(private readonly tables: Tables) {}

  @Get('tables')
  @KeyRead()
  async all(
    @Caller() principal: Principal,
  ): Promise<(Pick<TableMetadata, 'id' | 'updateTime'> & TableMetadata['spec'])[]> {
    return (await this.tables.list(principal)).map(({ id, updateTime, spec }) => ({ id, updateTime, ...spec }));
  }

  @Get('schemas/:schema')
  @KeyRead()
  schema(@Caller() principal: Principal, @Param('schema') schema: string): Promise<TableMetadata[]> {
    requireSchema(schema);
    return this.tables.list(principal, schema);
  }

  @Get('schemas/:schema/:name')
  @KeyRead()
  table(@Caller() principal: Principal, @Param() id: TableId): Promise<TableMetadata> {
    requireSchema(id.schema);
    return this.tables.reader(principal, id)();
  }
}
