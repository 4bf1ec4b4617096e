import { quote } from '#base/errors';
import type { Json, JsonObject } from '#base/json';
import { arrayAt, firstRepeat, given, invalid, nameAt, namesAt, objectAt, textAt } from './input.js';
import { TIME_COLUMN } from './spec.js';

const PERIOD = /^P(\d+Y)?(\d+M)?(\d+W)?(\d+D)?(T(?=\d)(\d+H)?(\d+M)?(\d+S)?)?$/;
const GRANULARITY =
  /^(SECOND|((FIVE|TEN|FIFTEEN|THIRTY)_)?MINUTE|((THREE|SIX|EIGHT)_)?HOUR|DAY|WEEK|MONTH|QUARTER|YEAR|ALL)$/i;
const MAX_SEGMENT_ROWS = 2 ** 31 - 1;

export type ClusterKey = JsonObject & { readonly column: string };

const RULES: Record<string, (path: string, value: Json) => unknown> = {
  segmentGranularity(path, value) {
    const text = textAt(path, value);
    if (!GRANULARITY.test(text) && !(PERIOD.test(text) && /[1-9]/.test(text)))
      invalid(path, `${quote(text)} is neither a period above zero, such as PT1H, nor a name such as DAY or ALL`);
  },
  targetSegmentRows(path, value) {
    if (typeof value !== 'number' || !Number.isInteger(value) || value < 1 || value > MAX_SEGMENT_ROWS)
      invalid(path, `must be a whole number from 1 to ${MAX_SEGMENT_ROWS}`);
  },
  clusterKeys: readClusterKeys,
  hiddenColumns(path, value) {
    if (namesAt(path, value).includes(TIME_COLUMN)) invalid(path, `${TIME_COLUMN} cannot be hidden`);
  },
  sealed: checkFlag,
};

export function checkDatasource(properties: JsonObject): void {
  for (const [key, check] of Object.entries(RULES)) {
    const value = given(properties, key);
    if (value !== undefined) check(`properties.${key}`, value);
  }
}

export function readClusterKeys(path: string, value: Json): ClusterKey[] {
  const keys = arrayAt(path, value).map((item, at) => {
    const key = objectAt(`${path}[${at}]`, item);
    if (key.desc != null) checkFlag(`${path}[${at}].desc`, key.desc);
    return { ...key, column: nameAt(`${path}[${at}].column`, key.column) };
  });
  const repeat = firstRepeat(keys.map(({ column }) => column));
  if (repeat !== undefined) invalid(path, `the column ${quote(repeat)} is listed twice`);
  return keys;
}

export function hiddenColumnsOf(properties: JsonObject): string[] {
  return namesAt('properties.hiddenColumns', properties.hiddenColumns ?? []);
}

function checkFlag(path: string, value: Json): void {
  if (typeof value !== 'boolean') invalid(path, 'must be true or false');
}
