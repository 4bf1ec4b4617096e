import { Failure, quote } from '#base/errors';
import { encodeUrnPart, formatUrn } from '#base/urn';

export interface TableId {
  readonly schema: string;
  readonly name: string;
}

export type TableType = 'datasource' | 'extern';

export interface Schema {
  /** What a role must name to grant access to its tables. */
  readonly resourceType: string;
  /** Absent if the schema is read-only, and so always empty. */
  readonly tableType?: TableType;
}

export const TABLE_ENTITY = 'druidTable';
export const SPEC_ASPECT = 'druidTableSpec';
export const CATALOG_PATH = '/druid/coordinator/v1/catalog';
export const BROKER_PATH = '/druid/broker/v1/catalog';

/** Druid's fixed set, in code point order. */
export const SCHEMAS: ReadonlyMap<string, Schema> = new Map<string, Schema>([
  ['INFORMATION_SCHEMA', { resourceType: 'SYSTEM_TABLE' }],
  ['druid', { resourceType: 'DATASOURCE', tableType: 'datasource' }],
  ['ext', { resourceType: 'EXTERNAL', tableType: 'extern' }],
  ['lookups', { resourceType: 'CONFIG' }],
  ['sys', { resourceType: 'SYSTEM_TABLE' }],
  ['view', { resourceType: 'VIEW' }],
]);

const MAX_NAME_LENGTH = 255;
const LEGAL_CHARACTERS = /^[\u0020-\u007e\u00a0-\ud7ff\uf900-\uffef]*$/;
const TABLE_URN = /^urn:li:druidTable:\(([^,]+),(.+)\)$/s;

export function requireSchema(name: string): Schema {
  const schema = SCHEMAS.get(name);
  if (!schema) throw new Failure('notFound', `there is no schema ${quote(name)}; tables are in "druid" and "ext"`);
  return schema;
}

/** Gives the type of table that the schema holds. */
export function requireWritableSchema(name: string): TableType {
  const { tableType } = requireSchema(name);
  if (!tableType) throw new Failure('invalid', `the schema ${quote(name)} is read-only`);
  return tableType;
}

/** Throws unless a table can be stored under this id. */
export function requireLegalId({ schema, name }: TableId): void {
  requireWritableSchema(schema);
  const fault = nameFault(name);
  if (fault) throw new Failure('invalid', `the table name ${quote(name)} ${fault}`);
}

/** For reads, edits and deletes, where a name that cannot be stored is simply not there. */
export function requirePossibleId(id: TableId): void {
  if (nameFault(id.name)) throw noSuchTable(id);
}

export function noSuchTable(id: TableId, version?: number): Failure {
  const at = version === undefined ? '' : ` at version ${version}`;
  return new Failure('notFound', `there is no table ${describeTable(id)}${at}`);
}

function nameFault(name: string): string | undefined {
  if (!LEGAL_CHARACTERS.test(name)) return 'holds a control character, a private-use character or one above U+FFEF';
  if (name.length === 0 || name.length > MAX_NAME_LENGTH) return `must have 1 to ${MAX_NAME_LENGTH} characters`;
  if (name.startsWith('.')) return 'must not start with a dot';
  if (name.includes('/')) return 'must not hold a slash';
  if (name.startsWith(' ') || name.endsWith(' ')) return 'must not start or end with a space';
  return undefined;
}

/** Unlike DataHub's encoding of key parts, this covers `%` too, so that it can be reversed. */
export function encodeTableName(name: string): string {
  return encodeUrnPart(name.replaceAll('%', '%25'));
}

export function tableUrn({ schema, name }: TableId): string {
  return formatUrn(TABLE_ENTITY, [schema, encodeTableName(name)]);
}

/** Nothing unless `tableUrn` spells the URN exactly so: one table has one URN. */
export function tableIdOf(urn: string): TableId | undefined {
  const [, schema, encoded] = TABLE_URN.exec(urn) ?? [];
  if (schema === undefined || encoded === undefined) return undefined;
  const name = encoded.replace(/%(25|28|29|2C|E2%90%9F)/g, decodeURIComponent);
  return encodeTableName(name) === encoded ? { schema, name } : undefined;
}

/** What the URNs of one schema's tables start with, or of all tables. */
export function tableUrnPrefix(schema?: string): string {
  return `urn:li:${TABLE_ENTITY}:(${schema === undefined ? '' : `${schema},`}`;
}

/** By schema, then name. Legal names hold no surrogates, so this is code point order. */
export function compareIds(a: TableId, b: TableId): number {
  const [left, right] = a.schema === b.schema ? [a.name, b.name] : [a.schema, b.schema];
  return left < right ? -1 : Number(left > right);
}

export function describeTable({ schema, name }: TableId): string {
  return `${schema}.${name}`;
}
