import { encodeUrnPart, formatUrn } from '#base/urn';
import type { Mapping } from './mapping.js';

/** All that decides a job's URN. An event may leave out any of it but the first three. */
export interface JobIdentity {
  readonly namespace: string;
  readonly name: string;
  readonly producer: string;
  readonly integration?: string;
  readonly engine?: string;
  /** Such as DAG, TASK or APPLICATION. */
  readonly kind?: string;
  /** The names of the parent's job and of the root's. */
  readonly parent?: string;
  readonly root?: string;
}

export interface JobName {
  readonly orchestrator: string;
  readonly flow: { readonly urn: string; readonly name: string };
  readonly job: { readonly urn: string; readonly name: string };
  /** It stands for its flow as a whole, as a DAG or a Spark application does. */
  readonly isFlow: boolean;
}

interface Split {
  readonly flow: string;
  readonly job: string;
  readonly isFlow: boolean;
}

export const RUN_URN_PREFIX = 'urn:li:dataProcessInstance:';
const UUID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i;
const KNOWN_PRODUCER = /(?:\/integration\/|\/apache\/)(airflow|spark|dbt|flink|hive)\b/i;
const DBT_RUN = 'dbt-run-';

export function isUuid(runId: string): boolean {
  return UUID.test(runId);
}

export function runUrn(runId: string): string {
  return RUN_URN_PREFIX + (isUuid(runId) ? runId.toLowerCase() : encodeUrnPart(runId));
}

export function jobNameOf(identity: JobIdentity, mapping: Mapping): JobName {
  const { namespace, name, producer, integration, engine, kind } = identity;
  const orchestrator = (integration || engine || KNOWN_PRODUCER.exec(producer)?.[1] || 'openlineage').toLowerCase();
  const { instance, env } = mapping(namespace);
  const isAirflow = orchestrator === 'airflow';
  const split = isAirflow
    ? splitAirflow(identity)
    : orchestrator === 'dbt'
      ? splitDbt(identity)
      : { flow: firstPart(name), job: name, isFlow: kind === 'APPLICATION' };

  // Airflow's are those of DataHub's plugin, so that the two describe one job.
  const id = isAirflow && instance ? `${instance}.${split.flow}` : split.flow;
  const cluster = isAirflow ? (env ?? 'prod').toLowerCase() : (instance ?? env?.toLowerCase() ?? namespace);
  const flow = formatUrn('dataFlow', [orchestrator, id, cluster].map(encodeUrnPart));
  return {
    orchestrator,
    flow: { urn: flow, name: split.flow },
    job: { urn: formatUrn('dataJob', [flow, encodeUrnPart(split.job)]), name: split.job },
    isFlow: split.isFlow,
  };
}

function firstPart(name: string): string {
  return name.split('.', 1)[0] || name;
}

/** The ids of DAGs and of task groups may both hold dots, so a task's parent knows best where to split. */
function splitAirflow({ name, kind, parent, root }: JobIdentity): Split {
  if (kind === 'DAG' || (kind !== 'TASK' && !name.includes('.'))) return { flow: name, job: name, isFlow: true };
  // A task's root may be another DAG, which has triggered its own.
  const candidates = kind === 'TASK' ? [parent, root] : [root, parent];
  const dag = candidates.find((above) => above && name.startsWith(`${above}.`)) ?? firstPart(name);
  return { flow: dag, job: name.slice(dag.length + 1) || name, isFlow: false };
}

/** A node is `[db.]schema.project.model`, or with structured logs `model.project.name`. Its flow is the project's run. */
function splitDbt({ name, kind, parent, root }: JobIdentity): Split {
  if (kind === 'JOB' || name.startsWith(DBT_RUN)) return { flow: name, job: name, isFlow: true };
  const project =
    /^(?:model|test|snapshot|seed)\.([^.]+)\./.exec(name)?.[1] ??
    name
      .replace(/(\.build)?\.(run|test|snapshot)$/, '')
      .split('.')
      .at(-2);
  const above = [parent, root].find((each) => each?.startsWith(DBT_RUN)) ?? (kind === 'SQL' ? undefined : parent);
  return { flow: above ?? (project ? DBT_RUN + project : name), job: name, isFlow: false };
}
