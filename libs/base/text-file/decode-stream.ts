import { pipeline, Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { BrokenFile, countNewlines } from './broken-file.js';
import { badEncoding, decoderFor, magicOf, withLineFeeds } from './encoding.js';
import { peek } from './peek.js';

type Bytes = AsyncIterable<Uint8Array>;

/** The text of a file, gzipped or not, in UTF-8 or UTF-16, with every line ending as `\n`. Throws `BrokenFile`. */
export async function* decodeStream(source: Bytes): AsyncGenerator<string> {
  let line = 1;
  let endedInReturn = false;
  try {
    for await (const chunk of textOf(source)) {
      if (chunk === '') continue;
      const text = withLineFeeds(endedInReturn && chunk.startsWith('\n') ? chunk.slice(1) : chunk);
      endedInReturn = chunk.endsWith('\r');
      line += countNewlines(text);
      yield text;
    }
  } catch (error) {
    if (error instanceof BrokenFile) throw new BrokenFile(error.message, line + error.line - 1);
    const { code, message } = error as NodeJS.ErrnoException;
    throw code?.startsWith('Z_') ? new BrokenFile(`the gzip data is damaged or cut short (${message})`, line) : error;
  }
}

/** Its faults count lines from the start of the chunk that holds them. */
async function* textOf(source: Bytes): AsyncGenerator<string> {
  const raw = await withMagic(source);
  const { magic, all } = raw.magic.startsWith('1f8b') ? await withMagic(gunzip(raw.all)) : raw;
  const decoder = decoderFor(magic);
  const { encoding } = decoder;
  let tail: Uint8Array = new Uint8Array();
  const decodeChunk = (bytes?: Uint8Array): string => {
    try {
      return decoder.decode(bytes, { stream: bytes !== undefined });
    } catch {
      const line = encoding === 'utf-8' && bytes ? lineOfFault(tail, bytes) : 1;
      throw badEncoding(encoding, line);
    }
  };
  for await (const bytes of all) {
    yield decodeChunk(bytes);
    tail = bytes.subarray(-3);
  }
  yield decodeChunk();
}

/** A character may have begun in the last bytes of the chunk before. */
function lineOfFault(tail: Uint8Array, chunk: Uint8Array): number {
  const lead = tail.findLastIndex((byte) => byte >> 6 !== 0b10);
  const begun = (tail[lead] ?? 0) >> 6 === 0b11 ? [tail.subarray(lead)] : [];
  const [valid = ''] = Buffer.concat([...begun, chunk])
    .toString()
    .split('\ufffd', 1);
  return 1 + countNewlines(valid);
}

async function withMagic(source: Bytes): Promise<{ magic: string; all: Bytes }> {
  let seen = 0;
  const { head, all } = await peek(source, (bytes) => (seen += bytes.length) >= 4);
  return { magic: magicOf(Buffer.concat(head)), all };
}

function gunzip(source: Bytes): Bytes {
  // A failure at either end destroys the returned stream, so its reader sees it.
  return pipeline(Readable.from(source), createGunzip(), () => undefined);
}
