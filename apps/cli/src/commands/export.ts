import { createWriteStream } from 'node:fs';
import { realpath, rename, rm, stat } from 'node:fs/promises';
import { PassThrough } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import type { Command } from 'commander';
import { Failure } from '#base/errors';
import { clientCommand, withClient, type ConnectionOptions } from '../client-command.js';
import type { Client } from '../client.js';
import { systemCause } from '../ingest/sources.js';
import { write } from '../terminal/print.js';

interface ExportOptions extends ConnectionOptions {
  readonly current?: boolean;
}

export function registerExport(program: Command): void {
  clientCommand(
    program,
    'export [file]',
    'write the whole log to a file (gzipped if it ends in .gz) or standard output',
  )
    .option('--current', 'only the current values, as a file for "cadastre ingest"')
    .action(withClient(run));
}

async function run(client: Client, { current }: ExportOptions, file: string | undefined): Promise<void> {
  const chunks = client.download('GET /api/v1/export', { current });
  if (file === undefined || file === '-') for await (const chunk of chunks) await write(chunk);
  else {
    await save(chunks, file).catch((error: unknown) => {
      throw error instanceof Failure ? error : new Failure('invalid', `${file}: ${systemCause(error)}`);
    });
  }
}

/** A file gets its name only when it is whole, so a failed export never replaces a good one. A pipe or device is written as it is. */
async function save(chunks: AsyncIterable<Buffer>, file: string): Promise<void> {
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
