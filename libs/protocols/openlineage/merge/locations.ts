import { formatUrn } from '#base/urn';
import type { Planner } from '#core/events';
import { statePresence, withDataset, type DatasetState, type Presence } from './dataset-state.js';
import { compareText, digestOf, readState, sortedSet, withState } from './state.js';

// Which table a path holds. It is kept beside the path's dataset, which exists only if some event gives the path alone.

const MAX_JOBS_PER_PATH = 100;

/** By table, the first and the last time that an event linked it to the path. */
type Location = Record<string, { since: number; at: number }>;

function locationUrn(path: string): string {
  return formatUrn('platformResource', [`openlineage-${digestOf(path)}`]);
}

function latestOf(location: Location = {}): [table: string, linked: Location[string]] | undefined {
  return Object.entries(location).sort(([a, one], [b, other]) => other.at - one.at || compareText(a, b))[0];
}

export function tableAt(planner: Planner, path: string): string | undefined {
  return latestOf(readState<Location>(planner, locationUrn(path)))?.[0];
}

/** Gives the jobs whose edges must now move to another table. */
export function linkPath(planner: Planner, path: string, table: string, at: number): string[] {
  const urn = locationUrn(path);
  if (!planner.canWrite(urn)) return [];
  const before = tableAt(planner, path);
  withState(
    planner,
    urn,
    (): Location => ({}),
    (location) => {
      const known = location[table];
      location[table] = { since: Math.min(known?.since ?? at, at), at: Math.max(known?.at ?? at, at) };
    },
  );
  const { jobs = [], facets } = readState<DatasetState>(planner, path) ?? {};
  if (facets?.presence) passOn(planner, path, facets.presence);
  return tableAt(planner, path) === before ? [] : jobs;
}

/** Past the limit, a job's edges move at its next run instead. */
export function noteJobOfPath(planner: Planner, path: string, job: string): void {
  if (readState<DatasetState>(planner, path)?.jobs?.includes(job)) return;
  withDataset(planner, path, (state) => {
    state.jobs = sortedSet([...(state.jobs ?? []), job]).slice(0, MAX_JOBS_PER_PATH);
  });
}

/** What becomes of a path becomes of the table that it held by then. */
export function statePathPresence(planner: Planner, path: string, presence: Presence): void {
  statePresence(planner, path, presence);
  passOn(planner, path, readState<DatasetState>(planner, path)?.facets.presence ?? presence);
}

function passOn(planner: Planner, path: string, presence: Presence): void {
  const [table, linked] = latestOf(readState<Location>(planner, locationUrn(path))) ?? [];
  if (table && linked && linked.since <= presence.at && planner.canWrite(table))
    statePresence(planner, table, presence);
}
