import { createWriteStream } from 'node:fs';
import { realpath, rename, rm, stat } from 'node:fs/promises';
import { PassThrough } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import { Failure } from '#base/errors';
import { systemCause } from '../ingest/sources.js';

type Chunks = AsyncIterable<Buffer> | Iterable<Buffer>;

/** Gzipped if the name ends in `.gz`. Throws a failure that names the file. */
export async function saveFile(chunks: Chunks, file: string): Promise<void> {
  await save(chunks, file).catch((error: unknown) => {
    throw error instanceof Failure ? error : new Failure('invalid', `${file}: ${systemCause(error)}`);
  });
}

/** A file gets its name only when it is whole, so a failed export never replaces a good one. A pipe or device is written as it is. */
async function save(chunks: Chunks, file: string): Promise<void> {
  const writeTo = (path: string): Promise<void> =>
    pipeline(chunks, file.endsWith('.gz') ? createGzip() : new PassThrough(), createWriteStream(path, { mode: 0o600 }));
  const existing = await stat(file).catch(() => undefined);
  if (existing && !existing.isFile()) return writeTo(file);
  const target = existing ? await realpath(file) : file;
  const partial = `${target}.${process.pid}.partial`;
  try {
    await writeTo(partial);
    await rename(partial, target);
  } finally {
    await rm(partial, { force: true });
  }
}
