import type { ColumnSources } from '../event/lineage.js';
import { resolveIn, type Mention, type RunState } from './run-state.js';
import { sortedSet } from './state.js';

/** What one run, or one declaration, gives its job. */
export interface Edges {
  readonly inputs: string[];
  readonly outputs: string[];
  readonly columns: [output: string, sources: ColumnSources[]][];
  /** Those of the datasets whose table another run may tell. */
  readonly paths: string[];
}

/** A job links each of its inputs to each of its outputs. So it is not given an edge that exact lineage would contradict. */
export function edgesOf(run: RunState): Edges {
  const resolve = (urn: string): string => resolveIn(run, urn);
  const written = Object.keys(run.outputs)
    .sort()
    .map((urn): [string, Mention | undefined] => [resolve(urn), run.outputs[urn]]);
  const exact = new Map(
    written.flatMap(([urn, said]) =>
      said?.fedBy?.value ? [[urn, new Set(said.fedBy.value.map(resolve))] as const] : [],
    ),
  );
  const feeds = (input: string, output: string): boolean => exact.get(output)?.has(input) ?? true;

  let inputs = sortedSet(Object.keys(run.inputs).map(resolve));
  let outputs = sortedSet(written.map(([urn]) => urn));
  if (exact.size === outputs.length) inputs = inputs.filter((input) => outputs.every((output) => feeds(input, output)));
  else outputs = outputs.filter((output) => !exact.has(output) || inputs.every((input) => feeds(input, output)));

  const inTables = (sources: ColumnSources): ColumnSources => ({
    ...sources,
    inputs: sources.inputs.map(([urn, column]) => [resolve(urn), column]),
  });
  const mentions = [...Object.entries(run.inputs), ...Object.entries(run.outputs)];
  return {
    inputs,
    outputs,
    columns: written.flatMap(([urn, said]): Edges['columns'] =>
      said?.columns && !exact.has(urn) ? [[urn, said.columns.value.map(inTables)]] : [],
    ),
    paths: sortedSet(mentions.filter(([urn, { isPath }]) => isPath && resolve(urn) === urn).map(([urn]) => urn)),
  };
}
