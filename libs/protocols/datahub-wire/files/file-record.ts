import type { Json } from '#base/json';

export interface FileRecord {
  /** Where the record starts, from 1. */
  readonly line: number;
  readonly value: Json;
}

/** The maximum length of one record, indentation included. Memory use follows this, not the size of the file. */
export const MAX_RECORD_LENGTH = 128 * 2 ** 20;

/** A fault after which a file cannot be read on. The records before it have been delivered. */
export class BrokenFile extends Error {
  constructor(
    message: string,
    readonly line: number,
    readonly column?: number,
  ) {
    super(message);
  }
}

export function tooLong(line: number): BrokenFile {
  return new BrokenFile(`the record that starts here does not end within ${MAX_RECORD_LENGTH / 2 ** 20} MiB`, line);
}

export function countNewlines(text: string): number {
  let count = 0;
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) count++;
  return count;
}
