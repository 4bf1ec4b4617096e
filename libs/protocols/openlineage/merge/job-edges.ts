import type { Planner } from '#core/events';
import { byField, listBeside, putLists, type Listed } from './beside.js';
import { columnEdgesBeside, columnEdgesOf } from './column-edges.js';
import { tableAt } from './locations.js';
import { edgesOf, type Edges } from './run-edges.js';
import type { RunState } from './run-state.js';
import { compareText, readState, type Stamped } from './state.js';

/** More than one, because a run that has completed can still be reported as failed. */
const COMPLETED_RUNS = 3;
/** A job that never succeeds must not grow without end. */
const MAX_RUNS = 50;

/** A run that names datasets. Its own state holds which. */
export interface RunMark {
  readonly run: string;
  /** Of its end, so that a later remark on an old run does not make it the newest. Until then, of its latest event. */
  readonly at: number;
  readonly completed: boolean;
  readonly succeeded: boolean;
  /** Of its edges. Most runs of a job have the same, and then only one is read. */
  readonly digest: string;
}

export interface EdgeState {
  /** The latest first. */
  runs: RunMark[];
  declared?: Stamped<Edges>;
  added?: Record<'inputs' | 'outputs' | 'columns', string[]>;
}

/** Keeps the runs that count now, or could again. */
export function keepRuns(state: EdgeState, runs: readonly RunMark[]): void {
  const sorted = runs
    .filter(({ at }) => at >= (state.declared?.at ?? at))
    .sort((a, b) => b.at - a.at || compareText(b.run, a.run));
  const oldest = sorted.filter(({ completed }) => completed)[COMPLETED_RUNS - 1];
  const kept = oldest ? sorted.slice(0, sorted.indexOf(oldest) + 1) : sorted;
  state.runs = kept.filter(({ completed }, place) => completed || place < MAX_RUNS);
  if (oldest) state.declared = undefined;
}

/** A job's edges are those of its latest successful run or declaration, and of every run since. */
export function drawEdges(planner: Planner, job: string, state: EdgeState, known = new Map<string, Edges>()): void {
  const counted = new Set<Edges>();
  const settled = state.runs.some(({ run, digest, succeeded }) => {
    const stored = known.has(digest) ? undefined : readState<RunState>(planner, run);
    if (stored) known.set(digest, edgesOf(stored));
    // A run that has been deleted or rolled back counts no more.
    const edges = known.get(digest);
    if (edges) counted.add(edges);
    return edges && succeeded;
  });
  const all = [...counted, ...(state.declared && !settled ? [state.declared.value] : [])];
  const tables = new Map(all.flatMap(({ paths }) => paths.map((path) => [path, tableAt(planner, path)] as const)));
  const resolve = (urn: string): string => tables.get(urn) ?? urn;

  const stored = planner.read(job, 'dataJobInputOutput');
  const beside = (side: 'inputs' | 'outputs', field: string): Listed => {
    const ours = all.flatMap((edges) => edges[side]).map((urn) => ({ destinationUrn: resolve(urn) }));
    return listBeside(planner, stored?.[field], state.added?.[side] ?? [], ours, byField('destinationUrn'));
  };
  const columnEdges = columnEdgesOf(
    all.flatMap(({ columns }) => columns),
    resolve,
  );
  const lists = {
    inputDatasetEdges: beside('inputs', 'inputDatasetEdges'),
    outputDatasetEdges: beside('outputs', 'outputDatasetEdges'),
    fineGrainedLineages: columnEdgesBeside(stored?.fineGrainedLineages, state.added?.columns ?? [], columnEdges),
  };
  state.added = {
    inputs: lists.inputDatasetEdges.added,
    outputs: lists.outputDatasetEdges.added,
    columns: lists.fineGrainedLineages.added,
  };
  putLists(planner, job, 'dataJobInputOutput', lists, { inputDatasets: [], outputDatasets: [] });
}
