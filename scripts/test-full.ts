// Installs what the full tests need before any of them is on the clock, then runs them against one shared Postgres and OpenSearch.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { SHARED_OPENSEARCH } from '../test/support/opensearch.js';
import { SHARED_POSTGRES } from '../test/support/postgres.js';
import './install-for-tests.js';
import { startOpenSearch } from './services/opensearch.js';
import { startPostgres } from './services/postgres.js';

try {
  const [postgres, openSearch] = await Promise.all([startPostgres(), startOpenSearch()]);
  const jest = spawn('npm', ['run', '--silent', 'jest', '--', ...process.argv.slice(2), '--selectProjects', 'full'], {
    stdio: 'inherit',
    env: { ...process.env, [SHARED_POSTGRES]: postgres.url, [SHARED_OPENSEARCH]: openSearch.url },
  });
  const [status] = (await once(jest, 'exit')) as [number | null];
  await Promise.all([postgres.stop(), openSearch.stop()]);
  process.exitCode = status ?? 1;
} catch (error) {
  console.error((error as Error).message);
  process.exit(1);
}
