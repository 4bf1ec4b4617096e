import type { Command } from 'commander';
import { Failure } from '#base/errors';
import { readSettings, withSettings } from '#server/settings';
import { findSources } from '../ingest/sources.js';

export function registerImportCommand(program: Command): void {
  const command = program
    .command('import')
    .description('restore a log written by `export` into an empty database, with no server running')
    .argument('<file>', 'the export, or - for standard input')
    .option('--no-kafka-resend', 'send Kafka only the changes that follow the import, not the whole log again');
  withSettings(command, 'coordinator', ['data', 'databaseUrl', 'databaseTimeout']).action(async (file: string) => {
    const settings = readSettings('coordinator', command.opts());
    const [source, ...others] = await findSources([file]);
    if (!source || others.length > 0)
      throw new Failure('invalid', `${file} is a folder of several files, and a log is one`);
    const { kafkaResend } = command.opts<{ kafkaResend: boolean }>();
    const { importLog } = await import('#coordinator');
    const { changes, head } = await importLog(settings, source.name, source.open(), { kafkaResend });
    console.log(`Imported ${changes} changes; the head is at sequence ${head}.`);
  });
}
