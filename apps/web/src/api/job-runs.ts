import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import { fetchBatched } from './entities.js';
import { call } from './http.js';

const ASPECTS = ['dataProcessInstanceRelationships', 'runSummary'];

export interface JobRunFacts {
  readonly urn: string;
  /** The job or flow that ran. */
  readonly job?: string;
  /** These two are known only of runs that OpenLineage reports. */
  readonly state?: string;
  readonly error?: string;
}

export interface LastWrite {
  readonly run: JobRunFacts;
  /** The same job's latest run, if that is another and has failed. One that fails often names no dataset. */
  readonly laterFailure?: JobRunFacts;
}

export function useJobRun(urn: string): UseQueryResult<JobRunFacts> {
  return useQuery({ queryKey: ['job run', urn], queryFn: () => fetchJobRun(urn) });
}

/** The latest run that has any of these names among its outputs. */
export function useLastWrite(names: readonly string[]): UseQueryResult<LastWrite | null> {
  return useQuery({
    queryKey: ['last write', names],
    async queryFn() {
      const run = await latestRun(names.map((name) => `outputs:${name}`));
      if (!run?.job) return run && { run };
      const latest = await latestRun([`parentTemplate:${run.job}`, '-runState:RUNNING']);
      return {
        run,
        laterFailure:
          latest?.state === 'FAILED' && latest.urn !== run.urn && run.state !== 'RUNNING' ? latest : undefined,
      };
    },
  });
}

async function latestRun(filter: readonly string[]): Promise<JobRunFacts | null> {
  const query = { type: ['dataProcessInstance'], filter, sort: '-created', limit: 1, facets: 'none' };
  const [hit] = (await call('GET /api/v1/search', query)).results;
  return hit ? fetchJobRun(hit.urn) : null;
}

async function fetchJobRun(urn: string): Promise<JobRunFacts> {
  const aspects = (await fetchBatched(urn, ASPECTS))?.aspects ?? [];
  const stated = Object.assign({}, ...aspects.map(({ value }) => value)) as Record<string, string | undefined>;
  return { urn, job: stated.parentTemplate, state: stated.state, error: stated.error };
}
