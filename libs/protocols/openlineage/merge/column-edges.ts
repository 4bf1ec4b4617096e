import type { Json, JsonObject } from '#base/json';
import { assetOf } from '#base/urn';
import { columnUrn, objectsIn } from '#core/indexing';
import type { ColumnSources } from '../event/lineage.js';
import type { Listed } from './beside.js';
import { sortedSet } from './state.js';

/** Entries of `fineGrainedLineages`, one for each column however many runs state it. `resolve` gives a path's table. */
export function columnEdgesOf(
  byOutput: Iterable<readonly [output: string, sources: readonly ColumnSources[]]>,
  resolve: (urn: string) => string,
): JsonObject[] {
  const entries = new Map<string, { downstreams: string[]; upstreams: string[]; operations: string[] }>();
  for (const [output, sources] of byOutput) {
    for (const { columns, inputs, operation } of sources) {
      const downstreams = columns.map((column) => columnUrn(resolve(output), column));
      const entry = entries.get(downstreams.join()) ?? { downstreams, upstreams: [], operations: [] };
      entries.set(downstreams.join(), entry);
      for (const [input, column] of inputs) entry.upstreams.push(columnUrn(resolve(input), column));
      entry.operations.push(...(operation?.split(',') ?? []));
    }
  }
  return [...entries.values()].map(({ downstreams, upstreams, operations }) => ({
    upstreamType: 'FIELD_SET',
    upstreams: sortedSet(upstreams),
    downstreamType: downstreams.length > 1 ? 'FIELD_SET' : 'FIELD',
    downstreams,
    ...(operations.length > 0 && { transformOperation: sortedSet(operations).join(',') }),
    confidenceScore: 1,
  }));
}

/** Ours take the place of all column lineage into the datasets that we trace, or traced before. `added` lists those. */
export function columnEdgesBeside(stored: Json | undefined, added: readonly string[], ours: JsonObject[]): Listed {
  const outputOf = ({ downstreams }: JsonObject): string => assetOf((downstreams as string[] | undefined)?.[0] ?? '');
  const traced = sortedSet(ours.map(outputOf));
  const replaced = new Set([...added, ...traced]);
  return {
    items: [...objectsIn(stored).filter((entry) => !replaced.has(outputOf(entry))), ...ours],
    stated: ours,
    added: traced,
  };
}
