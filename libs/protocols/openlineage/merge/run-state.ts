import type { DatasetReport, Lifecycle } from '../event/dataset-report.js';
import type { JobFacts, JobReport } from '../event/job-report.js';
import type { ColumnSources } from '../event/lineage.js';
import { later, type Stamped } from './state.js';

/** In the order that breaks a tie in time. */
const ENDINGS = ['FAILED', 'ABORTED', 'SUCCEEDED'] as const;
export type Ending = (typeof ENDINGS)[number];
const ENDING_OF: Partial<Record<string, Ending>> = { FAIL: 'FAILED', ABORT: 'ABORTED', COMPLETE: 'SUCCEEDED' };

export type StampedFacts = { [Fact in keyof JobFacts]?: Stamped<NonNullable<JobFacts[Fact]>> };

export interface Mention {
  /** When it was last named. */
  at: number;
  isPath?: true;
  columns?: Stamped<ColumnSources[]>;
  /** The only inputs that feed it, if an event has said. */
  fedBy?: Stamped<string[] | null>;
  lifecycle?: Stamped<Lifecycle>;
  /** When each was last said. A later change does not take a RENAME back, since it may have been applied. */
  formerNames?: Record<string, number>;
  statistics?: Stamped<{ rowCount?: number; size?: number }>;
}

/** What all of a run's events so far come to. */
export interface RunState {
  first: number;
  last: number;
  startedAt?: number;
  /** The latest event of each kind. */
  readonly ends: Partial<Record<Ending, number>>;
  snapshotAt?: number;
  namesDatasets?: true;
  readonly facts: StampedFacts;
  readonly inputs: Record<string, Mention>;
  readonly outputs: Record<string, Mention>;
  /** By path. Only some of the events may carry the symlink, and column lineage never does. */
  readonly tables: Record<string, Stamped<string> | undefined>;
  /** The flow and the job that have been told of it. */
  homes: string[];
}

export function blankRun(at: number): RunState {
  return { first: at, last: at, ends: {}, facts: {}, inputs: {}, outputs: {}, tables: {}, homes: [] };
}

export function addEvent(run: RunState, { at, type, isSnapshot, facts, inputs, outputs }: JobReport): void {
  [run.first, run.last] = [Math.min(run.first, at), Math.max(run.last, at)];
  const ending = ENDING_OF[type ?? ''];
  if (ending) run.ends[ending] = Math.max(run.ends[ending] ?? at, at);
  if (type === 'START' || type === 'RUNNING') run.startedAt = Math.min(run.startedAt ?? at, at);

  const known: Record<string, Stamped<unknown> | undefined> = run.facts;
  for (const [fact, value] of Object.entries(facts))
    if (value !== undefined) known[fact] = later(known[fact], at, value);

  if (inputs.length + outputs.length > 0) run.namesDatasets = true;
  for (const { urn, paths } of [...inputs, ...outputs])
    for (const path of paths) run.tables[path] = later(run.tables[path], at, urn);
  for (const input of inputs) mention(run.inputs, input, at);
  for (const output of outputs) {
    const said = mention(run.outputs, output, at);
    said.columns = later(said.columns, at, output.columns);
    said.fedBy = later(said.fedBy, at, output.upstreams && output.upstreams.inputs);
    said.lifecycle = later(said.lifecycle, at, output.lifecycle);
    const previous = output.lifecycle?.previous;
    if (previous)
      said.formerNames = { ...said.formerNames, [previous]: Math.max(said.formerNames?.[previous] ?? at, at) };
    said.statistics = later(said.statistics, at, output.measured.outputStatistics ?? undefined);
  }
  if (isSnapshot) run.snapshotAt = Math.max(run.snapshotAt ?? at, at);
  if (run.snapshotAt !== undefined) forgetBefore(run, run.snapshotAt);
}

function mention(side: Record<string, Mention>, { urn, isPath }: DatasetReport, at: number): Mention {
  const said = (side[urn] ??= { at, ...(isPath && { isPath }) });
  said.at = Math.max(said.at, at);
  return said;
}

function forgetBefore({ inputs, outputs }: RunState, time: number): void {
  for (const side of [inputs, outputs]) {
    for (const [urn, said] of Object.entries(side)) {
      if (said.at < time) delete side[urn];
      for (const facet of ['columns', 'fedBy', 'lifecycle', 'statistics'] as const)
        if ((said[facet]?.at ?? time) < time) said[facet] = undefined;
    }
  }
}

/** Nothing while it runs. A START that comes later still does not reopen it. */
export function endOf({ ends }: RunState): Stamped<Ending> | undefined {
  const all = ENDINGS.flatMap((value) => (ends[value] === undefined ? [] : [{ at: ends[value], value }]));
  return all.sort((a, b) => b.at - a.at)[0];
}

export function factsOf({ facts }: RunState): JobFacts {
  const entries = Object.entries<Stamped<unknown> | undefined>(facts).map(([fact, said]) => [fact, said?.value]);
  return Object.fromEntries(entries) as JobFacts;
}

/** The table of a path, if one of the run's events has told. */
export function resolveIn({ tables }: RunState, urn: string): string {
  return tables[urn]?.value ?? urn;
}
