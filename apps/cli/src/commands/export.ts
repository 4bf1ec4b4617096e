import type { Command } from 'commander';
import { clientCommand, withClient, type ConnectionOptions } from '../client-command.js';
import type { Client } from '../client.js';
import { write } from '../terminal/print.js';
import { saveFile } from '../terminal/save-file.js';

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
  else await saveFile(chunks, file);
}
