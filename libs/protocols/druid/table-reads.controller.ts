import { Controller, Get, Param, Query } from '@nestjs/common';
import { Failure } from '#base/errors';
import type { Principal } from '#core/access';
import { Tables } from '#core/catalog';
import { CATALOG_PATH, requireSchema, SCHEMAS, type TableId, type TableMetadata, type TableSpec } from '#core/tables';
import { Caller, KeyRead } from '#server/http';
import { Settings } from '#server/settings';

/** A table in one of the formats that `?format` chooses. */
type Shown = TableMetadata | TableSpec | Omit<TableMetadata, 'spec'> | TableId | string;
type View = (table: TableMetadata) => Shown;

const TABLE_FORMATS = {
  spec: ({ spec }) => spec,
  metadata: (table) => table,
  status: ({ spec, ...status }) => status,
} satisfies Record<string, View>;

const LIST_FORMATS = {
  name: ({ id }) => id.name,
  metadata: (table) => table,
  status: (table) => ({ ...table, spec: { type: table.spec.type, properties: {}, columns: [] } }),
} satisfies Record<string, View>;

const SCHEMAS_FORMATS = {
  name: undefined,
  path: ({ id }) => id,
  metadata: (table) => table,
} satisfies Record<string, View | undefined>;

@Controller(CATALOG_PATH)
export class TableReadsController {
  constructor(
    private readonly tables: Tables,
    private readonly settings: Settings,
  ) {}

  @Get('schemas')
  @KeyRead()
  async schemas(@Caller() principal: Principal, @Query('format') format: unknown): Promise<Shown[]> {
    const view = choose<View | undefined>(SCHEMAS_FORMATS, format, 'name');
    return view ? (await this.tables.list(principal)).map(view) : [...SCHEMAS.keys()];
  }

  @Get('entry/tables')
  @KeyRead()
  entries(@Caller() principal: Principal): Promise<TableMetadata[]> {
    return this.tables.list(principal);
  }

  @Get('schemas/:schema/tables')
  @KeyRead()
  async list(
    @Caller() principal: Principal,
    @Param('schema') schema: string,
    @Query('format') format: unknown,
  ): Promise<Shown[]> {
    requireSchema(schema);
    const view = choose<View>(LIST_FORMATS, format, 'name');
    return (await this.tables.list(principal, schema)).map(view);
  }

  @Get('schemas/:schema/tables/:name')
  @KeyRead()
  async table(@Caller() principal: Principal, @Param() id: TableId, @Query('format') format: unknown): Promise<Shown> {
    requireSchema(id.schema);
    const read = this.tables.reader(principal, id);
    const view = choose<View>(TABLE_FORMATS, format, this.settings.tableFormat);
    return view(await read());
  }
}

function choose<T>(formats: Record<string, T>, sent: unknown = '', fallback: string): T {
  const format = typeof sent === 'string' ? sent.toLowerCase() || fallback : '';
  if (!Object.hasOwn(formats, format))
    throw new Failure('invalid', `format: must be one of ${Object.keys(formats).join(', ')}`);
  return formats[format] as T;
}
