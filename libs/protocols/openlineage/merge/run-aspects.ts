import type { JsonObject } from '#base/json';
import { decodeUrnPart, encodeUrnPart, formatUrn } from '#base/urn';
import { RUN_URN_PREFIX, runUrn, type JobName } from '../names/job-names.js';
import { countOf, defined } from './quality.js';
import { endOf, factsOf, resolveIn, type Mention, type RunState } from './run-state.js';
import { compareText, sortedSet } from './state.js';

export interface Point {
  readonly urn: string;
  readonly aspectName: string;
  readonly value: JsonObject;
}

const OPERATIONS = new Map<string | undefined, string>([
  ['CREATE', 'CREATE'],
  ['ALTER', 'ALTER'],
  ['RENAME', 'ALTER'],
  ['DROP', 'DROP'],
  ['TRUNCATE', 'DELETE'],
]);

/** By name. One that is undefined must not exist. */
export function runAspectsOf(urn: string, run: RunState, name: JobName): Record<string, JsonObject | undefined> {
  const { namespace, processing, parentRunId, nominalStartTime, nominalEndTime, error } = factsOf(run);
  const job = name.isFlow ? name.flow.urn : name.job.urn;
  const parent = parentRunId === undefined ? urn : runUrn(parentRunId);
  const end = endOf(run);
  const datasets = (side: 'inputs' | 'outputs'): JsonObject | undefined => {
    const urns = sortedSet(Object.keys(run[side]).map((each) => resolveIn(run, each)));
    return urns.length > 0 ? { [side]: urns } : undefined;
  };
  return {
    dataProcessInstanceProperties: {
      // Under its job's name, each run would be found by a search for that job.
      name: decodeUrnPart(urn.slice(RUN_URN_PREFIX.length)),
      type: processing === 'STREAMING' ? 'STREAMING' : nominalStartTime ? 'BATCH_SCHEDULED' : 'BATCH_AD_HOC',
      created: { time: Math.floor(run.first), actor: 'urn:li:corpuser:datahub' },
      customProperties: defined({ namespace, nominalStartTime, nominalEndTime }),
    },
    dataPlatformInstance: { platform: formatUrn('dataPlatform', [encodeUrnPart(name.orchestrator)]) },
    dataProcessInstanceRelationships: {
      parentTemplate: job,
      ...(parent !== urn && { parentInstance: parent }),
      upstreamInstances: [],
    },
    dataProcessInstanceInput: datasets('inputs'),
    dataProcessInstanceOutput: datasets('outputs'),
    runSummary: defined({
      state: end?.value ?? 'RUNNING',
      job,
      flow: name.flow.urn,
      startedAt: startOf(run),
      endedAt: end && Math.floor(end.at),
      lastEventAt: Math.floor(run.last),
      error: end?.value === 'SUCCEEDED' ? undefined : error,
    }),
  };
}

/** Its start and its end, and an operation on each dataset that it has written. */
export function pointsOf(urn: string, run: RunState): Point[] {
  const [startedAt, end] = [startOf(run), endOf(run)];
  const endedAt = end && Math.floor(end.at);
  const events: JsonObject[] = [];
  // The later of two points with one time could not be told, and DataHub's clients show the latest.
  if (startedAt !== undefined && startedAt !== endedAt) events.push({ timestampMillis: startedAt, status: 'STARTED' });
  if (end && endedAt !== undefined) {
    const result = { type: end.value === 'SUCCEEDED' ? 'SUCCESS' : 'FAILURE', nativeResultType: end.value };
    const durationMillis = startedAt === undefined ? undefined : endedAt - startedAt;
    events.push(defined({ timestampMillis: endedAt, status: 'COMPLETE', result, durationMillis }));
  }

  const operations = new Map<string, Point>();
  // What was said under a table's own name comes before what was said of its path.
  const outputs = Object.entries(run.outputs).sort(
    ([a], [b]) => Number(a in run.tables) - Number(b in run.tables) || compareText(a, b),
  );
  for (const [named, said] of outputs) {
    const at = end ? (end.value === 'SUCCEEDED' ? end.at : undefined) : said.statistics?.at;
    const dataset = resolveIn(run, named);
    if (at !== undefined && !operations.has(dataset))
      operations.set(dataset, { urn: dataset, aspectName: 'operation', value: operationOf(urn, Math.floor(at), said) });
  }
  return [
    ...events.map((value) => ({ urn, aspectName: 'dataProcessInstanceRunEvent', value })),
    ...operations.values(),
  ];
}

function startOf(run: RunState): number | undefined {
  const { startedAt } = run;
  return startedAt === undefined || startedAt > (endOf(run)?.at ?? startedAt) ? undefined : Math.floor(startedAt);
}

function operationOf(run: string, time: number, { lifecycle, statistics }: Mention): JsonObject {
  return defined({
    timestampMillis: time,
    lastUpdatedTimestamp: time,
    messageId: run,
    operationType: OPERATIONS.get(lifecycle?.value.change) ?? 'INSERT',
    sourceType: 'DATA_PROCESS',
    numAffectedRows: countOf(statistics?.value.rowCount),
    customProperties: defined({ run, bytes: countOf(statistics?.value.size)?.toString() }),
  });
}
