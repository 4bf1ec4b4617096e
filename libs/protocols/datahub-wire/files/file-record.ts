import type { Json } from '#base/json';
import { BrokenFile } from '#base/text-file';

export interface FileRecord {
  /** Where the record starts, from 1. */
  readonly line: number;
  readonly value: Json;
}

/** The maximum length of one record, indentation included. Memory use follows this, not the size of the file. */
export const MAX_RECORD_LENGTH = 128 * 2 ** 20;

export function tooLong(line: number): BrokenFile {
  return new BrokenFile(`the record that starts here does not end within ${MAX_RECORD_LENGTH / 2 ** 20} MiB`, line);
}
