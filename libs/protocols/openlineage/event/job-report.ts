import type { JobIdentity } from '../names/job-names.js';
import type { Mapping } from '../names/mapping.js';
import { reportOf, type DatasetReport } from './dataset-report.js';
import { descriptionsOf, type Descriptions } from './describing.js';
import type { Dataset, Event, ExactLineage, Job, LineageInput } from './schema.js';

const MAX_ERROR_LENGTH = 4000;

/** What an event says of its job and its run. Each is absent where it is silent. */
export interface JobFacts extends JobIdentity, Descriptions {
  readonly sql?: string;
  readonly processing?: string;
  readonly parentRunId?: string;
  readonly nominalStartTime?: string;
  readonly nominalEndTime?: string;
  readonly error?: string;
}

export interface JobReport {
  /** Epoch milliseconds, with a fraction. */
  readonly at: number;
  readonly type: Event['eventType'];
  /** Its datasets take the place of those in the run's earlier events. */
  readonly isSnapshot: boolean;
  readonly facts: JobFacts;
  readonly inputs: readonly DatasetReport[];
  readonly outputs: readonly DatasetReport[];
}

export function jobReportOf(event: Event, job: Job, mapping: Mapping): JobReport {
  const { jobType, sql } = job.facets ?? {};
  const { processing_engine, nominalTime, errorMessage, ...family } = event.run?.facets ?? {};
  const parent = family.parent ?? family.parentRun;
  const { inputs, outputs } = datasetsOf(event, job);
  const error = errorMessage?.message || undefined;
  return {
    at: event.eventTime,
    type: event.eventType,
    isSnapshot: jobType?.emissionPattern?.eventContentMode === 'COMPLETE_SNAPSHOT',
    facts: {
      namespace: job.namespace,
      name: job.name,
      producer: event.producer,
      integration: jobType?.integration,
      engine: processing_engine?.name,
      kind: jobType?.jobType?.toUpperCase(),
      processing: jobType?.processingType?.toUpperCase(),
      parent: parent?.job.name,
      root: parent?.root?.job?.name,
      parentRunId: parent?.run.runId,
      ...nominalTime,
      ...descriptionsOf(job.facets),
      sql: sql === null ? '' : sql?.query || undefined,
      error: error && error.length > MAX_ERROR_LENGTH ? `${error.slice(0, MAX_ERROR_LENGTH).toWellFormed()}…` : error,
    },
    inputs: inputs.map((dataset) => reportOf(dataset, mapping, true)),
    outputs: outputs.map((dataset) => reportOf(dataset, mapping, true)),
  };
}

/** An entry of the job's `lineage` facet counts as that facet on its dataset, and what it names need not be listed again. */
function datasetsOf({ inputs, outputs }: Event, job: Job): Pick<Event, 'inputs' | 'outputs'> {
  const keyOf = ({ namespace, name }: Dataset): string => `${namespace}\0${name}`;
  const stated = new Map<string, Dataset>();
  const sources: ExactLineage[] = [];
  for (const { type, namespace, name, ...lineage } of job.facets?.lineage?.entries ?? []) {
    if (type === 'JOB' && (name ?? job.name) === job.name) sources.push(lineage);
    else if (type !== 'JOB' && namespace && name)
      stated.set(keyOf({ namespace, name }), { namespace, name, facets: { lineage } });
  }
  const listed = new Set(outputs.map(keyOf));
  const written = [
    ...outputs.map((output) => ({ ...output, facets: { ...output.facets, ...stated.get(keyOf(output))?.facets } })),
    ...[...stated.values()].filter((dataset) => !listed.has(keyOf(dataset))),
  ];

  const read = new Map(inputs.map((input) => [keyOf(input), input]));
  const implied = [...sources, ...written.flatMap(({ facets }) => facets?.lineage ?? [])]
    .flatMap((lineage) => [
      ...(lineage.inputs ?? []),
      ...Object.values(lineage.fields ?? {}).flatMap((field) => field.inputs),
    ])
    .flatMap(({ type, namespace, name }: LineageInput) =>
      type !== 'JOB' && namespace && name ? [{ namespace, name }] : [],
    );
  const unlisted = new Map(implied.filter((input) => !read.has(keyOf(input))).map((input) => [keyOf(input), input]));
  return { inputs: [...inputs, ...unlisted.values()], outputs: written };
}
