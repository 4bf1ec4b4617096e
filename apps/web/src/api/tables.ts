import type { JsonObject } from '#json';
import { tableIdOf, type TableSpec } from '#tables';
import { withQuery } from '../address.js';
import { ApiError, get, post } from './http.js';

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
export class TableConflict extends Error {
  constructor(readonly seenVersion: number) {
    super('The table has changed since it was loaded.');
  }
}

function pathOf(urn: string): string {
  const id = tableIdOf(urn);
  if (!id) throw new ApiError(400, `${urn} does not name a table.`);
  return `/druid/coordinator/v1/catalog/schemas/${id.schema}/tables/${encodeURIComponent(id.name)}`;
}

export async function editTable(urn: string, edit: TableEdit): Promise<void> {
  await post(`${pathOf(urn)}/edit`, edit);
}

/** Druid's edits take no version, so it is checked just before. They merge, so one that slips in between is not lost. */
export async function requireVersion(urn: string, version: number): Promise<void> {
  const { updateTime } = await get<{ updateTime: number }>(withQuery(pathOf(urn), { format: 'status' }));
  if (updateTime !== version) throw new TableConflict(version);
}

/** The server compares the version, and answers a mismatch with 404 as Druid does. */
export async function replaceTable(urn: string, spec: TableSpec, version: number): Promise<void> {
  await post(withQuery(pathOf(urn), { version }), spec).catch((error: unknown) => {
    throw error instanceof ApiError && error.status === 404 ? new TableConflict(version) : error;
  });
}
