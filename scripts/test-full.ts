// Installs what the full tests need before any of them is on the clock, then runs them against one shared Postgres.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { installClient } from '../test/support/datahub.js';
import { installEmbeddings } from '../test/support/embeddings.js';
import { SHARED_POSTGRES } from '../test/support/postgres.js';
import { installKafka } from './services/kafka.js';
import { startPostgres } from './services/postgres.js';

try {
  await Promise.all([
    installKafka(),
    installEmbeddings(),
    ...(['datahub', 'datahub-actions', 'datahub-mcp', 'dbt'] as const).map(installClient),
  ]);
  const postgres = await startPostgres();
  const jest = spawn('npm', ['run', '--silent', 'jest', '--', ...process.argv.slice(2), '--selectProjects', 'full'], {
    stdio: 'inherit',
    env: { ...process.env, [SHARED_POSTGRES]: postgres.url },
  });
  const [status] = (await once(jest, 'exit')) as [number | null];
  await postgres.stop();
  process.exitCode = status ?? 1;
} catch (error) {
  console.error((error as Error).message);
  process.exit(1);
}
