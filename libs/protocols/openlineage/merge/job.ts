import { jsonEquals, type JsonObject } from '#base/json';
import type { Planner } from '#core/events';
import type { JobName } from '../names/job-names.js';
import { advance, fieldBeside, type FacetMarks } from './beside.js';
import { describe } from './describe.js';
import { drawEdges, keepRuns, type EdgeState } from './job-edges.js';
import { noteJobOfPath } from './locations.js';
import { edgesOf } from './run-edges.js';
import { endOf, type Ending, type RunState } from './run-state.js';
import { digestOf, later, readState, sortedSet, withState } from './state.js';

const MAX_FOUNDERS = 20;

/** Of a job or a flow. */
export interface JobState extends EdgeState {
  readonly facets: FacetMarks;
  /** The run that ended last. */
  last?: { run: string; at: number; state: Ending };
  /** The runs that it exists for, while they are few. It goes if they all turn out to belong elsewhere. */
  founders?: string[];
}

/** The flow and the job that a run gives rise to. One of a whole flow needs a job only to hold its edges. */
export function homesOf({ flow, job, isFlow }: JobName, { namesDatasets }: RunState): string[] {
  return isFlow && !namesDatasets ? [flow.urn] : [flow.urn, job.urn];
}

/** Tells a job and its flow of one of their runs. Without `runUrn`, `run` holds a job event. */
export function mergeJob(planner: Planner, name: JobName, run: RunState, runUrn?: string): void {
  for (const urn of homesOf(name, run)) {
    const isFlow = urn === name.flow.urn;
    const blank = (): JobState => ({ facets: {}, runs: [], founders: planner.exists(urn) ? undefined : [] });
    withState(planner, urn, blank, (state) => {
      const founders = state.founders && runUrn && sortedSet([...state.founders, runUrn]);
      state.founders = founders && founders.length <= MAX_FOUNDERS ? founders : undefined;
      if (isFlow) stateInfo(planner, urn, 'dataFlowInfo', { name: name.flow.name }, run);
      else {
        const type = { string: name.orchestrator.toUpperCase() };
        stateInfo(planner, urn, 'dataJobInfo', { name: name.job.name, type, flowUrn: name.flow.urn }, run);
        stateSql(planner, urn, state, run);
        if (run.namesDatasets) stateEdges(planner, urn, state, run, runUrn);
      }
      if (isFlow !== name.isFlow) return;
      describe(planner, urn, state.facets, run.facts.namespace?.value ?? '', run.facts);
      if (runUrn) stateResult(planner, urn, state, run, runUrn);
    });
  }
}

/** Takes a run from a job or flow that its first events, which said too little, had put it in. */
export function withdrawRun(planner: Planner, urn: string, runUrn: string): void {
  const stored = readState<JobState>(planner, urn);
  if (!stored) return;
  if (jsonEquals(stored.founders, [runUrn])) return planner.remove(urn);
  withState(
    planner,
    urn,
    () => stored,
    (state) => {
      state.founders = state.founders?.filter((founder) => founder !== runUrn);
      if (state.last?.run === runUrn) {
        state.last = undefined;
        planner.remove(urn, 'lastRunResult');
      }
      state.runs = state.runs.filter(({ run }) => run !== runUrn);
      if (state.added) drawEdges(planner, urn, state);
    },
  );
}

/** For a job that names a path whose table has just been learnt. */
export function redrawJob(planner: Planner, urn: string): void {
  const stored = readState<JobState>(planner, urn);
  if (stored && planner.canWrite(urn))
    withState(
      planner,
      urn,
      () => stored,
      (state) => drawEdges(planner, urn, state),
    );
}

/** Each run states it once, so that it outlives the rollback of the first. What DataHub's plugins have written stays. */
function stateInfo(planner: Planner, urn: string, aspectName: string, info: JsonObject, run: RunState): void {
  const stored = planner.read(urn, aspectName);
  if (!stored) planner.put(urn, aspectName, info);
  else if (!run.homes.includes(urn) && jsonEquals(stored.type, info.type) && stored.name === info.name)
    planner.put(urn, aspectName, stored, info);
}

function stateSql(planner: Planner, urn: string, { facets }: JobState, { facts: { sql } }: RunState): void {
  const mark = sql && advance(facets, 'sql', sql.at, digestOf(sql.value));
  if (!mark) return;
  const transforms = sql.value ? [{ queryStatement: { value: sql.value, language: 'SQL' } }] : undefined;
  fieldBeside(planner, [urn, 'dataTransformLogic', 'transforms'], mark, transforms);
}

function stateEdges(planner: Planner, urn: string, state: JobState, run: RunState, runUrn?: string): void {
  const edges = edgesOf(run);
  for (const path of edges.paths) noteJobOfPath(planner, path, urn);
  const digest = digestOf(edges);
  const { runs, declared } = state;
  if (runUrn === undefined) {
    state.declared = later(declared, run.last, edges);
    keepRuns(state, runs);
  } else {
    const end = endOf(run);
    const [completed, succeeded] = [run.ends.SUCCEEDED !== undefined, end?.value === 'SUCCEEDED'];
    const mark = { run: runUrn, at: end?.at ?? run.last, completed, succeeded, digest };
    keepRuns(state, [...runs.filter((other) => other.run !== runUrn), mark]);
  }
  if (state.declared !== declared || digestOf(state.runs) !== digestOf(runs))
    drawEdges(planner, urn, state, new Map([[digest, edges]]));
}

function stateResult(planner: Planner, urn: string, state: JobState, run: RunState, runUrn: string): void {
  const end = endOf(run);
  const { last } = state;
  if (!end || (last && (last.at > end.at || (last.at === end.at && last.run > runUrn)))) return;
  state.last = { run: runUrn, at: end.at, state: end.value };
  planner.put(urn, 'lastRunResult', { state: end.value });
}
