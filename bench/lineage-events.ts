import assert from 'node:assert/strict';
import { Rig, until, type Running } from './rig.js';
import { secondsOf } from './timing.js';
import { headOf, measureSingles, type Figures } from './writes.js';

const JOBS = 500;
const CONNECTIONS = 16;
const COLUMNS = Array.from({ length: 20 }, (_, n) => `column_${n}`);
const schema = { fields: COLUMNS.map((name) => ({ name, type: 'varchar' })) };

/** An Airflow task: a START with no datasets, and a COMPLETE with two inputs, an output and its column lineage. */
function eventsOf(run: number): string[] {
  const [job, runId] = [run % JOBS, `00000000-0000-7000-8000-${String(run).padStart(12, '0')}`];
  const table = (n: number): object => ({ namespace: 'postgres://db:5432', name: `shop.public.table_${n}` });
  const fields = Object.fromEntries(COLUMNS.map((field) => [field, { inputFields: [{ ...table(job + 1), field }] }]));
  const event = (eventType: string, second: number, datasets: object): string =>
    JSON.stringify({
      eventType,
      eventTime: new Date(Date.UTC(2026, 0, 1, 0, run, second)).toISOString(),
      producer: 'https://github.com/apache/airflow',
      run: { runId },
      job: {
        namespace: 'airflow',
        name: `dag_${job % 50}.task_${job}`,
        facets: { jobType: { integration: 'AIRFLOW', jobType: 'TASK' }, ownership: { owners: [{ name: 'airflow' }] } },
      },
      ...datasets,
    });
  const output = {
    ...table(job),
    facets: { schema, columnLineage: { fields } },
    outputFacets: { outputStatistics: { rowCount: run } },
  };
  const inputs = [job + 1, job + 2].map((n) => ({ ...table(n), facets: { schema } }));
  return [event('START', 0, {}), event('COMPLETE', 30, { inputs, outputs: [output] })];
}

async function sendRuns(server: Running, from: number, before: number): Promise<void> {
  let next = from;
  const sender = async (): Promise<void> => {
    while (next < before) for (const event of eventsOf(next++)) await server.call('/api/v1/lineage', event);
  };
  await Promise.all(Array.from({ length: CONNECTIONS }, sender));
}

/** The rate is that of the first fifth, with no broker. Memory is compared between the second fifth and the last. */
export async function measureLineageEvents(runs: number): Promise<Figures> {
  const fifth = runs / 5;
  const { singleRate = NaN } = await measureSingles(Math.max(fifth, 2000));
  return Rig.with(async (rig) => {
    const coordinator = await rig.cadastre('coordinator', '--database-url', await rig.database());
    const [head, cpu] = [await headOf(coordinator), coordinator.cpuSeconds()];
    const seconds = await secondsOf(() => sendRuns(coordinator, 0, fifth));
    const eventRate = (2 * fifth) / seconds;
    const changesPerEvent = ((await headOf(coordinator)) - head) / (2 * fifth);
    const eventCpuMs = ((coordinator.cpuSeconds() - cpu) * 1000) / (2 * fifth);

    const broker = await rig.cadastre('broker', '--coordinator', coordinator.url);
    const memoryAfter = async (from: number, before: number): Promise<number[]> => {
      await sendRuns(coordinator, from, before);
      const succeeded = '/api/v1/search?type=dataProcessInstance&filter=runState:SUCCEEDED&facets=none&limit=0';
      await until('every run is found', () =>
        broker.call<{ total: number }>(succeeded).then(
          ({ total }) => total === before,
          () => false,
        ),
      );
      return [coordinator, broker].map((server) => server.memoryMb().peak);
    };
    const [earlyCoordinator = NaN, earlyBroker = NaN] = await memoryAfter(fifth, 2 * fifth);
    const [lateCoordinator = NaN, lateBroker = NaN] = await memoryAfter(2 * fifth, runs);
    const end = await headOf(coordinator);
    await sendRuns(coordinator, 0, Math.min(fifth, JOBS));
    assert.equal(await headOf(coordinator), end);
    return {
      eventRate,
      eventGoal: Math.min(500, singleRate / 2 / changesPerEvent),
      changesPerEvent,
      eventCpuMs,
      'early.coordinatorMb': earlyCoordinator,
      'early.brokerMb': earlyBroker,
      'late.coordinatorMb': lateCoordinator,
      'late.brokerMb': lateBroker,
    };
  });
}
