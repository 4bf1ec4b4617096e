// Fills .cache/ with what the full tests need. It imports no npm package, so that .ci/run can run it while those are being installed.
import { installClient } from '../test/support/datahub.js';
import { installEmbeddings } from '../test/support/embeddings.js';
import { installDeployTools } from './services/deploy-tools.js';
import { installKafka } from './services/kafka.js';
import { installOpenSearch } from './services/opensearch.js';

try {
  await Promise.all([
    installKafka(),
    // Two runs of micromamba would wait for each other's lock.
    installOpenSearch().then(installDeployTools),
    installEmbeddings(),
    ...(['datahub', 'datahub-actions', 'datahub-mcp', 'dbt'] as const).map(installClient),
  ]);
} catch (error) {
  console.error((error as Error).message);
  process.exit(1);
}
