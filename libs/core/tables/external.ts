import type { Json, JsonObject } from '#base/json';
import { arrayAt, given, invalid, jsonAt, nameAt, objectAt, textAt } from './input.js';

const SOURCE = 'properties.source';
const FORMAT = 'properties.format';
const FORMAT_TYPES = ['csv', 'tsv', 'json', 'parquet', 'orc', 'avro_ocf'];

interface External {
  readonly source: JsonObject;
  readonly properties: JsonObject;
  readonly hasFormat: boolean;
}

const unchecked = (): void => undefined;
const SOURCE_RULES = new Map<string, (table: External) => void>([
  ['inline', checkInline],
  ['local', checkLocal],
  ['http', checkHttp],
  ['s3', checkS3],
  ['google', unchecked],
  ['azure', unchecked],
  ['azureStorage', unchecked],
  ['hdfs', unchecked],
]);

/** The properties as they are stored: a source or format that came as JSON text is an object. */
export function checkedExternal(properties: JsonObject, hasColumns: boolean): JsonObject {
  const source = objectOrText(SOURCE, properties.source ?? invalid(SOURCE, 'is required on an external table'));
  const format = properties.format == null ? undefined : objectOrText(FORMAT, properties.format);
  const checkSource =
    SOURCE_RULES.get(textAt(`${SOURCE}.type`, source.type)) ??
    invalid(`${SOURCE}.type`, `must be one of ${[...SOURCE_RULES.keys()].join(', ')}`);
  if (format && !FORMAT_TYPES.includes(textAt(`${FORMAT}.type`, format.type)))
    invalid(`${FORMAT}.type`, `must be one of ${FORMAT_TYPES.join(', ')}`);
  if (format && !hasColumns) invalid('columns', 'an external table with a format needs columns');
  if (!format && hasColumns) invalid(FORMAT, 'an external table with columns needs a format');
  checkSource({ source, properties, hasFormat: format !== undefined });
  return { ...properties, source, ...(format && { format }) };
}

function checkInline({ source, hasFormat }: External): void {
  nameAt(`${SOURCE}.data`, source.data);
  if (!hasFormat) invalid(FORMAT, 'an inline source needs a format and columns');
}

function checkLocal({ source }: External): void {
  const files = arrayAt(`${SOURCE}.files`, source.files ?? []);
  files.forEach((file, at) => textAt(`${SOURCE}.files[${at}]`, file));
  exactlyOne({ baseDir: given(source, 'baseDir'), files: files[0] });
  if (source.baseDir != null) nameAt(`${SOURCE}.baseDir`, source.baseDir);
  if (source.filter == null) return;
  textAt(`${SOURCE}.filter`, source.filter);
  if (source.baseDir == null) invalid(`${SOURCE}.filter`, 'goes only with baseDir');
}

function checkHttp({ source, properties, hasFormat }: External): void {
  exactlyOne({ uris: source.uris, 'the table property uriTemplate': properties.uriTemplate });
  if (source.uris == null) {
    const path = 'properties.uriTemplate';
    if (!textAt(path, properties.uriTemplate).includes('{}')) invalid(path, 'must hold the placeholder {}');
    return;
  }
  eachOf(source, 'uris', (path, uri) => {
    const text = textAt(path, uri);
    if (!/^https?:\/\/[^/]/i.test(text) || !URL.canParse(text)) invalid(path, 'must be an http or https URL');
  });
  if (!hasFormat) invalid(FORMAT, 'an http source with uris needs a format and columns');
}

function checkS3({ source, properties }: External): void {
  const { uris, prefixes, objects } = source;
  exactlyOne({ uris, prefixes, objects, 'the table property bucket': properties.bucket });
  if (properties.bucket != null) {
    nameAt('properties.bucket', properties.bucket);
    if (source.objectGlob != null) invalid(`${SOURCE}.objectGlob`, 'cannot go with the table property bucket');
  } else if (objects != null) {
    eachOf(source, 'objects', (path, item) => {
      for (const key of ['bucket', 'path']) textAt(`${path}.${key}`, objectAt(path, item)[key]);
    });
  } else {
    eachOf(source, uris == null ? 'prefixes' : 'uris', (path, uri) => {
      if (!/^s3:\/\/[^/]/i.test(textAt(path, uri))) invalid(path, 'must be an s3:// URI');
    });
  }
}

function exactlyOne(choices: JsonObject): void {
  if (Object.values(choices).filter((choice) => choice != null).length !== 1)
    invalid(SOURCE, `needs exactly one of: ${Object.keys(choices).join(', ')}`);
}

function eachOf(source: JsonObject, key: string, check: (path: string, item: Json) => void): void {
  const path = `${SOURCE}.${key}`;
  const items = arrayAt(path, source[key]);
  if (items.length === 0) invalid(path, 'must not be empty');
  items.forEach((item, at) => check(`${path}[${at}]`, item));
}

function objectOrText(path: string, value: Json): JsonObject {
  return objectAt(path, typeof value === 'string' ? jsonAt(path, value) : value);
}
