import { createHash } from 'node:crypto';

const ORIGIN = Date.parse('2026-03-01T00:00:00Z');

export const millis = (second) => ORIGIN + second * 1000;
export const uuid = (label) =>
  createHash('md5')
    .update(label)
    .digest('hex')
    .replace(/(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');

const base = (second) => ({ eventTime: new Date(millis(second)).toISOString(), producer: 'https://example.com/etl' });

/** Gives a function for the events of one run. `facets` are the job's, and `runFacets` the run's. */
export function runOf(label, name, { namespace = 'etl', ...shared } = {}) {
  return (eventType, second, { facets, runFacets, ...rest } = {}) => ({
    ...base(second),
    eventType,
    run: { runId: uuid(label), facets: { ...shared.runFacets, ...runFacets } },
    job: { namespace, name, facets: { ...shared.facets, ...facets } },
    ...rest,
  });
}

export const jobEvent = (name, second, { facets, ...rest } = {}) => ({
  ...base(second),
  job: { namespace: 'etl', name, facets },
  ...rest,
});
export const datasetEvent = (second, dataset) => ({ ...base(second), dataset });

export const table = (name, facets = {}, rest = {}) => ({ namespace: 'postgres://db:5432', name, facets, ...rest });
export const path = (name, facets = {}, rest = {}) => ({ namespace: 's3://lake', name: `/${name}`, facets, ...rest });
/** As Spark names it. */
export const hiveTable = (name, facets = {}, rest = {}) =>
  path(
    name,
    { symlinks: { identifiers: [{ namespace: 'hive://meta:9083', name: `db.${name}`, type: 'TABLE' }] }, ...facets },
    rest,
  );

export const kind = (integration, jobType, rest = {}) => ({
  jobType: { integration, jobType, processingType: 'BATCH', ...rest },
});
export const childOf = (label, name) => ({ parent: { run: { runId: uuid(label) }, job: { namespace: 'etl', name } } });
export const schema = (...names) => ({ schema: { fields: names.map((name) => ({ name, type: 'varchar' })) } });
export const lifecycle = (change, previousIdentifier = undefined) => ({
  lifecycleStateChange: { lifecycleStateChange: change, previousIdentifier },
});
export const owners = (...names) => ({ ownership: { owners: names.map((name) => ({ name })) } });
export const fieldOf = ({ namespace, name }, field) => ({ namespace, name, field });
export const columns = (sources, dataset = []) => ({
  columnLineage: {
    fields: Object.fromEntries(Object.entries(sources).map(([column, inputFields]) => [column, { inputFields }])),
    dataset,
  },
});
