import { quote } from '#base/errors';
import type { Json } from '#base/json';
import { arrayAt, firstRepeat, given, invalid, merged, nameAt, objectAt, requireFinite, textAt } from './input.js';
import { TIME_COLUMN, type ColumnSpec } from './spec.js';
import type { TableType } from './table-id.js';

const NATIVE_TYPE = /^(STRING|LONG|FLOAT|DOUBLE|(STRING|LONG|DOUBLE)_ARRAY|COMPLEX)$/i;
const SQL_TYPE = /^(VARCHAR|BIGINT|TIMESTAMP|(VARCHAR|BIGINT|FLOAT|DOUBLE) ARRAY)$/i;
const TIME_TYPE = /^(LONG|BIGINT|TIMESTAMP)$/i;

/** The columns as sent, null properties included, which an edit reads as removals. */
export function readColumns(sent: Json | undefined): ColumnSpec[] {
  const columns = arrayAt('columns', sent ?? []).map((column, at) => readColumn(`columns[${at}]`, column));
  const repeat = firstRepeat(columns.map(({ name }) => name));
  if (repeat !== undefined) invalid('columns', `${quote(repeat)} is listed twice`);
  return columns;
}

/** The column as it is stored and returned. */
export function checkedColumn({ type, name, dataType, properties }: ColumnSpec, tableType: TableType): ColumnSpec {
  const path = `column ${quote(name)}`;
  if (type !== undefined && type !== 'column' && !(tableType === 'extern' && type === 'extern'))
    invalid(path, `type must be "column"${tableType === 'extern' ? ' or "extern"' : ''}`);
  if (dataType !== undefined && !SQL_TYPE.test(dataType) && !isNativeType(dataType))
    invalid(path, `dataType ${quote(dataType)} is not a Druid type, such as STRING, LONG, DOUBLE or VARCHAR ARRAY`);
  if (dataType !== undefined && name === TIME_COLUMN && !TIME_TYPE.test(dataType))
    invalid(path, 'dataType must be LONG, BIGINT or TIMESTAMP');
  requireFinite(path, properties);
  const kept = merged({}, properties ?? {});
  return { type, name, dataType, properties: Object.keys(kept).length > 0 ? kept : undefined };
}

function readColumn(path: string, sent: Json): ColumnSpec {
  const column = objectAt(path, sent);
  const [type, dataType, sqlType] = ['type', 'dataType', 'sqlType'].map((key) => {
    const value = given(column, key);
    return value === undefined ? undefined : textAt(`${path}.${key}`, value);
  });
  if (dataType !== undefined && sqlType !== undefined && dataType !== sqlType)
    invalid(path, 'dataType and sqlType differ; give only dataType');
  return {
    type,
    name: nameAt(`${path}.name`, column.name),
    dataType: dataType ?? sqlType,
    properties: objectAt(`${path}.properties`, column.properties ?? {}),
  };
}

function isNativeType(dataType: string): boolean {
  let element = dataType;
  while (element.startsWith('ARRAY<') && element.endsWith('>')) element = element.slice('ARRAY<'.length, -1);
  return NATIVE_TYPE.test(element) || /^COMPLEX<.+>$/s.test(element);
}
