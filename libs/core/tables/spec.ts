import type { JsonObject } from '#base/json';
import type { TableId } from './table-id.js';

export type ColumnSpec = {
  readonly type?: string;
  readonly name: string;
  readonly dataType?: string;
  readonly properties?: JsonObject;
};

export type TableSpec = {
  readonly type: string;
  readonly properties: JsonObject;
  readonly columns: ColumnSpec[];
};

export interface TableMetadata {
  readonly id: TableId;
  readonly creationTime: number;
  /** The version. */
  readonly updateTime: number;
  readonly state: 'ACTIVE';
  readonly spec: TableSpec;
}

export const TIME_COLUMN = '__time';
