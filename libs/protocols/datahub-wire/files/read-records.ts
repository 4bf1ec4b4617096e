import { BrokenFile, decodeStream, peek } from '#base/text-file';
import type { FileRecord } from './file-record.js';
import { jsonRecords } from './json-records.js';

const YAML_NAME = /\.ya?ml(\.gz)?$/i;
const JSON_NAME = /\.(json|jsonl|ndjson)(\.gz)?$/i;

/**
 * Streams the records of a file of any size. Compression and encoding are told from the bytes, JSON from YAML by the
 * name or else by the first character. Throws `BrokenFile` at the first fault.
 */
export async function* readRecords(bytes: AsyncIterable<Uint8Array>, name: string): AsyncGenerator<FileRecord> {
  const { head, all } = await peek(decodeStream(bytes), (text) => text.trim() !== '');
  const start = head.join('').trimStart();
  if (start === '') throw new BrokenFile('the file is empty', 1);
  const isJson = !YAML_NAME.test(name) && (JSON_NAME.test(name) || /^[[{]/.test(start));
  yield* isJson ? jsonRecords(all) : (await import('./yaml-records.js')).yamlRecords(all);
}
