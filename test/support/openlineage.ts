import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect } from '@jest/globals';
import { installClient, python } from './datahub.js';
import { aspectsOf } from './kafka.js';
import { datasetUrn, ROOT } from './server.js';

/** Runs dbt under the real `dbt-ol`, which appends its events to a file. */
export async function dbtOl(args: readonly string[], eventsFile: string, { env, mayFail = false }) {
  const transport = { type: 'file', log_file_path: eventsFile, append: true };
  return python(
    `import sys\nfrom openlineage.dbt import main\nsys.argv[1:] = ${JSON.stringify(args)}\nsys.exit(main())`,
    {
      client: 'dbt',
      mayFail,
      env: {
        ...env,
        PATH: `${dirname(await installClient('dbt'))}:${process.env.PATH}`,
        DO_NOT_TRACK: '1',
        DBT_SEND_ANONYMOUS_USAGE_STATS: 'false',
        OPENLINEAGE__TRANSPORT: JSON.stringify(transport),
      },
    },
  );
}

/** Has the real Python client send a failed run, out of order, and a dataset event. Gives the run's id. */
export async function emitLineage(transport: object): Promise<string> {
  const script = readFileSync(join(ROOT, 'test/support/python/emit_lineage.py'), 'utf8');
  return (await python(script, { client: 'dbt', env: { TRANSPORT: JSON.stringify(transport) } })).stdout.trim();
}

export async function expectEmitted(server, runId: string, headers = {}) {
  const [raw, copy] = [datasetUrn('shop.raw'), datasetUrn('shop.copy')];
  const job = 'urn:li:dataJob:(urn:li:dataFlow:(openlineage,nightly,python),nightly.copy)';
  expect(await aspectsOf(server, `urn:li:dataProcessInstance:${runId}`, headers)).toMatchObject({
    runSummary: { state: 'FAILED', job, error: 'disk full', startedAt: Date.parse('2026-03-01T00:00:01Z') },
  });
  expect((await aspectsOf(server, job, headers))?.dataJobInputOutput).toMatchObject({
    inputDatasetEdges: [{ destinationUrn: raw }],
    outputDatasetEdges: [{ destinationUrn: copy }],
    fineGrainedLineages: [{ upstreams: [`urn:li:schemaField:(${raw},id)`] }],
  });
  expect(await aspectsOf(server, copy, headers)).toMatchObject({
    schemaMetadata: { fields: [{ fieldPath: 'id' }] },
    datasetProperties: { description: 'A copy.' },
  });
}
