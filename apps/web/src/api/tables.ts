import type { JsonObject } from '#base/json';
import {
  CATALOG_PATH,
  metadataOf,
  SPEC_ASPECT,
  tableIdOf,
  type TableId,
  type TableMetadata,
  type TableSpec,
} from '#core/tables';
import { withQuery } from '../address.js';
import { ApiError, call, get, post, WriteConflict } from './http.js';

export type TableEdit =
  | { readonly type: 'hideColumns' | 'unhideColumns' | 'dropColumns'; readonly columns: readonly string[] }
  | {
      readonly type: 'moveColumn';
      readonly column: string;
      readonly where: 'BEFORE' | 'AFTER';
      readonly anchor: string;
    }
  | { readonly type: 'updateColumns'; readonly columns: readonly { name: string; dataType?: string }[] }
  | { readonly type: 'updateProperties'; readonly properties: JsonObject };

/** Somebody else has changed the table since the version that an edit was made against. */
export class TableConflict extends WriteConflict {
  constructor(readonly seenVersion: number) {
    super('The table has changed since it was loaded.');
  }
}

function idOf(urn: string): TableId {
  const id = tableIdOf(urn);
  if (!id) throw new ApiError(400, `${urn} does not name a table.`);
  return id;
}

function pathOf(urn: string): string {
  const { schema, name } = idOf(urn);
  return `${CATALOG_PATH}/schemas/${schema}/tables/${encodeURIComponent(name)}`;
}

/** Version 0 is the current one. */
export async function fetchTable(urn: string, version = 0): Promise<TableMetadata> {
  const { value } = await call('GET /api/v1/entities/:urn/aspects/:aspect', { urn, aspect: SPEC_ASPECT, version });
  return metadataOf(idOf(urn), value);
}

/** Gives the new version, or 0 if the edit changed nothing. */
export function editTable(urn: string, edit: TableEdit, version: number): Promise<number> {
  return writeAt(urn, version, withQuery(`${pathOf(urn)}/edit`, { ifVersion: version }), edit);
}

export function replaceTable(urn: string, spec: TableSpec, version: number): Promise<number> {
  return writeAt(urn, version, withQuery(pathOf(urn), { version }), spec);
}

/**
 * The server compares the version inside the commit, and answers a mismatch with 404 as Druid does. Asking first keeps
 * that for a true race, and tells a table that has changed from one that is gone.
 */
async function writeAt(urn: string, version: number, path: string, body: object): Promise<number> {
  const { updateTime } = await get<{ updateTime: number }>(withQuery(pathOf(urn), { format: 'status' }));
  if (updateTime !== version) throw new TableConflict(version);
  const reply = await post<{ version: number }>(path, body).catch((error: unknown) => {
    throw error instanceof ApiError && error.status === 404 ? new TableConflict(version) : error;
  });
  return reply.version;
}
