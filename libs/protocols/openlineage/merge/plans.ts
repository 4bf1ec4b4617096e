import { jsonEquals } from '#base/json';
import { keyText, pointIdOf, type Plan, type Planner } from '#core/events';
import type { DatasetReport } from '../event/dataset-report.js';
import type { JobReport } from '../event/job-report.js';
import { isUuid, jobNameOf, runUrn } from '../names/job-names.js';
import type { Mapping } from '../names/mapping.js';
import { mergeDatasets, mergeLifecycle, mergeRename } from './dataset.js';
import { homesOf, mergeJob, withdrawRun, type JobState } from './job.js';
import { pointsOf, runAspectsOf, type Point } from './run-aspects.js';
import { addEvent, blankRun, factsOf, resolveIn, type RunState } from './run-state.js';
import { readState, withState } from './state.js';

/** An event is added to its run's state. All that is written of the run, its job and its flow then follows from that. */
export function runEventPlan(runId: string, report: JobReport, mapping: Mapping): Plan {
  const urn = runUrn(runId);
  return (planner) => {
    mergeDatasetsOf(planner, report, runId);
    withState(
      planner,
      urn,
      () => blankRun(report.at),
      (run) => {
        const { name: knownName, namespace } = run.facts;
        if (
          knownName &&
          !isUuid(runId) &&
          (knownName.value !== report.facts.name || namespace?.value !== report.facts.namespace)
        )
          planner.refuse('conflict', 'run.runId: is already the id of a run of another job; send a UUID for each run');
        const formerPoints = pointsOf(urn, run);
        addEvent(run, report);
        const name = jobNameOf(factsOf(run), mapping);

        for (const [aspectName, value] of Object.entries(runAspectsOf(urn, run, name))) {
          if (value) planner.put(urn, aspectName, value);
          else if (planner.read(urn, aspectName)) planner.remove(urn, aspectName);
        }
        replacePoints(planner, formerPoints, pointsOf(urn, run));
        const homes = homesOf(name, run);
        for (const former of run.homes) if (!homes.includes(former)) withdrawRun(planner, former, urn);
        mergeJob(planner, name, run, urn);
        run.homes = homes;
        mergeLifecycles(planner, run);
      },
    );
  };
}

/** A job event is like a run of one event that has succeeded, and of which nothing is kept but what it says of the job. */
export function jobEventPlan(runId: string, report: JobReport, mapping: Mapping): Plan {
  return (planner) => {
    mergeDatasetsOf(planner, report, runId);
    const declaration = blankRun(report.at);
    addEvent(declaration, report);
    mergeJob(planner, jobNameOf(report.facts, mapping), declaration);
  };
}

export function datasetEventPlan(runId: string, report: DatasetReport, at: number, source: string): Plan {
  return (planner) => {
    mergeDatasets(planner, [report], { at, source, runId, resolve: (urn) => urn });
    const { urn, lifecycle } = report;
    if (lifecycle) mergeLifecycle(planner, report, at, { at, value: lifecycle });
    if (lifecycle?.previous) mergeRename(planner, urn, at, { at, value: lifecycle.previous });
  };
}

/** Deletes a run, unless its job's edges or its last result rest on it. */
export function expiryPlan(urn: string): Plan {
  return (planner) => {
    const run = readState<RunState>(planner, urn);
    const homes = run?.homes.map((home) => readState<JobState>(planner, home)) ?? [];
    const isNeeded = homes.some((job) => job?.last?.run === urn || job?.runs.some((mark) => mark.run === urn));
    if (run && !isNeeded) planner.remove(urn);
  };
}

function mergeDatasetsOf(planner: Planner, { at, facts, inputs, outputs }: JobReport, runId: string): void {
  const reports = [...inputs, ...outputs];
  const tables = new Map(reports.flatMap(({ urn, paths }) => paths.map((path) => [path, urn] as const)));
  const occasion = { at, runId, source: facts.namespace, resolve: (urn: string) => tables.get(urn) ?? urn };
  // Of a table that a run reads and writes, the schema that it writes is the later.
  const rewritten = new Set(outputs.filter(({ schema }) => schema).map(({ urn }) => urn));
  const read = inputs.map((input) => (rewritten.has(input.urn) ? { ...input, schema: undefined } : input));
  mergeDatasets(planner, [...read, ...outputs], occasion);
}

/** Spark lists a table that it drops on START too, so nothing happens before COMPLETE. */
function mergeLifecycles(planner: Planner, run: RunState): void {
  const completedAt = run.ends.SUCCEEDED;
  if (completedAt === undefined) return;
  for (const [urn, { isPath = false, lifecycle, formerNames = {} }] of Object.entries(run.outputs)) {
    mergeLifecycle(planner, { urn, isPath }, completedAt, lifecycle);
    const table = resolveIn(run, urn);
    if (table !== urn) mergeLifecycle(planner, { urn: table, isPath: false }, completedAt, lifecycle);
    for (const [value, at] of Object.entries(formerNames))
      for (const renamed of new Set([urn, table])) mergeRename(planner, renamed, completedAt, { at, value });
  }
}

/** Writes only those that differ, so that a repeat does not bring back a point that a trim has taken. */
function replacePoints(planner: Planner, former: readonly Point[], points: readonly Point[]): void {
  const keyOf = ({ urn, aspectName, value }: Point): string => keyText({ urn, aspectName, pointId: pointIdOf(value) });
  const stale = new Map(former.map((point) => [keyOf(point), point]));
  for (const point of points) {
    const key = keyOf(point);
    if (!jsonEquals(stale.get(key)?.value, point.value)) planner.put(point.urn, point.aspectName, point.value);
    stale.delete(key);
  }
  for (const { urn, aspectName, value } of stale.values()) planner.remove(urn, aspectName, pointIdOf(value));
}
