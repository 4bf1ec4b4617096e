import { MAX_SHORT_TEXT, writeShortAscii } from '#base/bytes';
import { ROLLBACK_MARK_PREFIX, type AspectKey, type Cursor } from '#core/events';

export interface Head extends Cursor {
  readonly time: number;
  readonly trimmedThrough: number;
  /** Of the newest logged model; 0 in an empty log. */
  readonly modelSequence: number;
  readonly lastRejection: number;
}

/** Lists columns under their TypeScript names. pg reads a bigint as a string but a float8 as a number, and ours all fit one. */
function select(table: string, texts: readonly string[], counts: readonly string[]): string {
  const camel = (column: string): string => column.replace(/_(.)/g, (_match, letter: string) => letter.toUpperCase());
  return [
    ...counts.map((column) => `${table}.${column}::float8 AS "${camel(column)}"`),
    ...texts.map((column) => `${table}.${column} AS "${camel(column)}"`),
  ].join(', ');
}

const KEY = ['urn', 'aspect_name', 'point_id'];

/** These select from `log_head h` and `changes c`. Order by `c.sequence`, since the bare name means the cast column. */
export const HEAD = select('h', ['id'], ['sequence', 'time', 'trimmed_through', 'model_sequence', 'last_rejection']);
export const STORED_ASPECT = select(
  'c',
  [...KEY, 'value', 'actor', 'system_metadata'],
  ['sequence', 'version', 'time'],
);
export const SLOT_CONTENT = select(
  'c',
  ['value', 'actor', 'system_metadata', 'run_id', 'sources'],
  ['sequence', 'version', 'time'],
);
export const SLOT = `${select('c', KEY, [])}, ${SLOT_CONTENT}`;
export const CHANGE_HEADER = select('c', [...KEY, 'run_id', 'actor', 'change_type'], ['sequence', 'previous_sequence']);
export const CHANGE = `${STORED_ASPECT}, ${select('c', ['id', 'previous_id', 'kind', 'ends_request', 'run_id', 'change_type'], ['previous_sequence'])}`;

/** Joins the change that an `aspects a` row points at. The LIMIT keeps it an index lookup whatever the statistics say. */
export const ITS_CHANGE = 'CROSS JOIN LATERAL (SELECT * FROM changes WHERE sequence = a.sequence LIMIT 1) c';

/** Whether a change is of a key, as opposed to a model, a purge or a trim. */
export const IS_DATA = `c.kind IN ('aspect', 'point', 'deletePoints')`;

/** A change's system metadata with nothing left in it but a rollback's mark. */
export const ONLY_ROLLBACK_MARK = `CASE WHEN starts_with(c.system_metadata, '${ROLLBACK_MARK_PREFIX}')
  THEN rtrim(split_part(c.system_metadata, ',', 1), '}') || '}' ELSE '{}' END`;

const TEXT_OID = 25;
const HEADER_BYTES = 20;

/** A `text[]` parameter in Postgres's binary form, which spares both sides from escaping every quote of the JSON in it. */
export function textArray(texts: readonly (string | null)[]): Buffer {
  let size = HEADER_BYTES;
  for (const text of texts) size += 4 + maxBytes(text ?? '');
  const bytes = Buffer.allocUnsafe(size);
  // One dimension, may hold nulls, the element type, the length, and the lower bound.
  [1, 1, TEXT_OID, texts.length, 1].forEach((word, at) => bytes.writeInt32BE(word, at * 4));
  let at = HEADER_BYTES;
  for (const text of texts) {
    const length = text === null ? -1 : writeText(bytes, text, at + 4);
    bytes.writeInt32BE(length, at);
    at += 4 + Math.max(length, 0);
  }
  return bytes.subarray(0, at);
}

function maxBytes(text: string): number {
  return text.length <= MAX_SHORT_TEXT ? 3 * text.length : Buffer.byteLength(text);
}

function writeText(bytes: Buffer, text: string, at: number): number {
  return writeShortAscii(bytes, text, at) ? text.length : bytes.write(text, at);
}

/** A `bigint[]` or `boolean[]` parameter. */
export function plainArray(values: readonly (number | boolean | null)[]): string {
  return `{${values.map(String).join()}}`;
}

/** A list of keys as the table `k`, from the first three parameters, which `keyArrays` makes. */
export const KEYS = 'unnest($1::text[], $2::text[], $3::text[]) AS k(urn, aspect_name, point_id)';

export function keyArrays(keys: readonly AspectKey[]): Buffer[] {
  return (['urn', 'aspectName', 'pointId'] as const).map((part) => textArray(keys.map((key) => key[part])));
}
