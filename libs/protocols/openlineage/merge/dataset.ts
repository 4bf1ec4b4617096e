import type { JsonObject } from '#base/json';
import { partsOf } from '#base/urn';
import type { Planner } from '#core/events';
import { objectsIn } from '#core/indexing';
import type { DatasetReport, Lifecycle } from '../event/dataset-report.js';
import type { Upstreams } from '../event/lineage.js';
import { advance, byField, listBeside, putLists, type FacetMarks } from './beside.js';
import { columnEdgesBeside, columnEdgesOf } from './column-edges.js';
import { presenceOf, statePresence, withDataset, type DatasetState } from './dataset-state.js';
import { describe } from './describe.js';
import { redrawJob } from './job.js';
import { linkPath, statePathPresence } from './locations.js';
import { stateQuality } from './quality.js';
import { compareText, digestOf, later, type Stamped } from './state.js';

/** Starts the `hash` of a schema that an event wrote. Any other is a connector's. */
const OUR_SCHEMA = 'openlineage:';
/** Some tables move to a new folder each time that they are rebuilt. */
const MAX_PATHS = 20;

export interface Occasion {
  readonly at: number;
  readonly source: string;
  readonly runId: string;
  /** The table of a path, as far as this event tells. */
  readonly resolve: (urn: string) => string;
}

/** Applies all that one event says of its datasets themselves, whatever becomes of the run. */
export function mergeDatasets(planner: Planner, reports: readonly DatasetReport[], occasion: Occasion): void {
  for (const report of reports) mergeDataset(planner, report, occasion);
  const moved = reports.flatMap(({ urn, paths }) => paths.flatMap((path) => linkPath(planner, path, urn, occasion.at)));
  for (const job of new Set(moved)) redrawJob(planner, job);
}

function mergeDataset(planner: Planner, report: DatasetReport, occasion: Occasion): void {
  const { urn, paths, schema, upstreams } = report;
  const { at, source } = occasion;
  withDataset(planner, urn, (state) => {
    const stamped = <Value>(value: Value | undefined): Stamped<Value> | undefined => later(undefined, at, value);
    const { description, owners, tags } = report;
    describe(planner, urn, state.facets, source, {
      description: stamped(description),
      owners: stamped(owners),
      tags: stamped(tags),
    });
    if (schema) stateSchema(planner, urn, state.facets, { at, value: schema });
    if (upstreams !== undefined)
      stateUpstreams(planner, urn, state.facets, upstreams ?? { inputs: [], columns: [] }, occasion);
    if (paths.length > 0) statePaths(planner, urn, state, paths, at);
  });
  stateQuality(planner, report, occasion);
}

/** Applies a write that has succeeded at `at`: the dataset exists unless it was dropped. */
export function mergeLifecycle(
  planner: Planner,
  { urn, isPath }: Pick<DatasetReport, 'urn' | 'isPath'>,
  at: number,
  lifecycle: Stamped<Lifecycle> | undefined,
): void {
  const isDropped = lifecycle?.value.change === 'DROP';
  (isPath ? statePathPresence : statePresence)(planner, urn, presenceOf(at, isDropped, lifecycle?.at));
}

/** Applies a RENAME that has succeeded at `at`: the former name is gone, and stays upstream. */
export function mergeRename(planner: Planner, urn: string, at: number, former: Stamped<string>): void {
  const previous = former.value;
  statePathPresence(planner, previous, presenceOf(at, true, former.at));
  const stored = planner.read(urn, 'upstreamLineage');
  const upstreams = objectsIn(stored?.upstreams);
  if (upstreams.some(({ dataset }) => dataset === previous)) return;
  const renamed = { dataset: previous, type: 'COPY' };
  const before = upstreams.findIndex(({ type, dataset }) => type !== 'COPY' || (dataset as string) > previous);
  const items = upstreams.toSpliced(before < 0 ? upstreams.length : before, 0, renamed);
  putLists(planner, urn, 'upstreamLineage', { upstreams: { items, stated: [renamed] } });
}

function stateSchema(
  planner: Planner,
  urn: string,
  marks: FacetMarks,
  { at, value: fields }: Stamped<JsonObject[]>,
): void {
  const digest = digestOf(fields);
  if (!advance(marks, 'schema', at, digest)) return;
  const stored = planner.read(urn, 'schemaMetadata');
  if (stored && !(stored.hash as string).startsWith(OUR_SCHEMA)) return;
  if (fields.length === 0) return planner.remove(urn, 'schemaMetadata');
  const [platform = '', schemaName = ''] = partsOf(urn);
  const platformSchema = { 'com.linkedin.schema.OtherSchema': { rawSchema: '' } };
  planner.put(urn, 'schemaMetadata', {
    schemaName,
    platform,
    version: 0,
    hash: OUR_SCHEMA + digest,
    platformSchema,
    fields,
  });
}

function stateUpstreams(
  planner: Planner,
  urn: string,
  marks: FacetMarks,
  lineage: Upstreams,
  { at, resolve }: Occasion,
): void {
  const ours = lineage.inputs.map((input) => ({ dataset: resolve(input), type: 'TRANSFORMED' }));
  const columnEdges = columnEdgesOf([[urn, lineage.columns]], resolve);
  const rank = digestOf([ours, columnEdges]);
  const [mark, columnMark] = [advance(marks, 'upstreams', at, rank), advance(marks, 'columns', at, rank)];
  if (!mark || !columnMark) return;
  const stored = planner.read(urn, 'upstreamLineage');
  const upstreams = listBeside(planner, stored?.upstreams, mark.added, ours, byField('dataset'));
  // A connector that has read the SQL knows at least as much.
  const isOurs = columnMark.added.length > 0 || objectsIn(stored?.fineGrainedLineages).length === 0;
  const fineGrainedLineages = columnEdgesBeside(
    stored?.fineGrainedLineages,
    columnMark.added,
    isOurs ? columnEdges : [],
  );
  [mark.added, columnMark.added] = [upstreams.added, fineGrainedLineages.added];
  putLists(planner, urn, 'upstreamLineage', { upstreams, fineGrainedLineages });
}

/** The paths become other names of the table's asset. */
function statePaths(planner: Planner, urn: string, state: DatasetState, named: readonly string[], at: number): void {
  const known = state.paths ?? {};
  const times = { ...known, ...Object.fromEntries(named.map((path) => [path, Math.max(known[path] ?? at, at)])) };
  const latest = Object.entries(times).sort(([a, one], [b, other]) => other - one || compareText(a, b));
  state.paths = Object.fromEntries(latest.slice(0, MAX_PATHS));
  if (named.every((path) => state.paths?.[path] === known[path])) return;
  const stored = planner.read(urn, 'siblings');
  const others = ((stored?.siblings ?? []) as string[]).filter((sibling) => !(sibling in times));
  const ours = Object.keys(state.paths).sort();
  planner.put(urn, 'siblings', { primary: true, ...stored, siblings: [...others, ...ours] }, { siblings: ours });
}
