import type { Command } from 'commander';
import { Failure } from '#base/errors';
import { readSettings, withSettings } from '#server/settings';

export function registerScrubCommand(program: Command): void {
  const command = program
    .command('scrub')
    .description(
      "remove purged values from the database's files; servers wait meanwhile, and an embedded one must be stopped",
    );
  withSettings(command, 'coordinator', ['data', 'databaseUrl', 'databaseTimeout']).action(async () => {
    const settings = readSettings('coordinator', command.opts());
    const { scrubDatabase } = await import('#coordinator');
    const problems = await scrubDatabase(settings);
    if (problems.length > 0)
      throw new Failure(
        'unavailable',
        ['all was scrubbed but these, where purged values may remain:', ...problems].join('\n  '),
      );
    console.log('Scrubbed the tables, their statistics and the write-ahead log.');
  });
}
