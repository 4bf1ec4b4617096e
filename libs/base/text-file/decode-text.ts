import { readFileSync } from 'node:fs';
import { Failure } from '#base/errors';
import { BrokenFile, countNewlines } from './broken-file.js';
import { badEncoding, decoderFor, magicOf, withLineFeeds } from './encoding.js';

/** The text of a whole file in UTF-8 or UTF-16, with every line ending as `\n`. Throws `BrokenFile`. */
export function decodeText(bytes: Uint8Array): string {
  const decoder = decoderFor(magicOf(bytes));
  try {
    return withLineFeeds(decoder.decode(bytes));
  } catch {
    const [valid = ''] = withLineFeeds(new TextDecoder(decoder.encoding).decode(bytes)).split('\ufffd', 1);
    throw badEncoding(decoder.encoding, 1 + countNewlines(valid), valid.length - valid.lastIndexOf('\n'));
  }
}

/** Bytes that are not text give a `Failure` that names the file and the line. The file system's errors pass as they are. */
export function readTextFile(path: string): string {
  try {
    return decodeText(readFileSync(path));
  } catch (error) {
    throw error instanceof BrokenFile ? new Failure('invalid', `${path}:${error.line}: ${error.message}`) : error;
  }
}
