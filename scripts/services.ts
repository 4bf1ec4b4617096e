// `npm run services`: real Postgres, Kafka and OpenSearch on free loopback ports, without Docker. `-- --no-search` leaves out the last.
import { parseArgs } from 'node:util';
import { printVariables, runInForeground, startServices } from './services/foreground.js';
import { startOpenSearch } from './services/opensearch.js';

const { values } = parseArgs({ options: { 'no-search': { type: 'boolean' } } });

await runInForeground(async (keep) => {
  const searching = values['no-search'] ? undefined : keep(startOpenSearch());
  const [variables, search] = await Promise.all([startServices(keep), searching]);
  printVariables({ ...variables, ...(search && { CADASTRE_SEARCH_URL: search.url }) });
});
