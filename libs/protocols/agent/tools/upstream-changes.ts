import { z } from 'zod';
import { unlessFailure } from '#base/errors';
import { counted } from '#base/plurals';
import type { LoggedChange } from '#core/api';
import { criterionOf, type LineageEdge } from '#core/catalog';
import { changesSince, differencesOf, isBreaking, isCreation, trimNotes, whenAndWho } from '../changes.js';
import { activeIncidents, failedAssertions, failedRuns, MAX_EXAMINED, troubleLine } from '../failures.js';
import { namer, resolveAsset } from '../names.js';
import { whyNoLineage } from '../no-lineage.js';
import { row, timeOf } from '../reply.js';
import { parsePastTime, pastTime } from '../since.js';
import { asset, column, offset, tool, type Context } from '../tool.js';
import { requireKnown } from './lineage.js';

const MAX_ASSETS = 300;
const MAX_WALKED = 2000;
const MAX_CHANGES_A_NAME = 50;
const MAX_DIFFERENCES = 6;
/** These can change what an asset holds. The others only say something about it. */
const OF_CONTENT =
  /^(schemaMetadata|upstreamLineage|viewProperties|dataTransformLogic|dataJobInputOutput|inputFields|chartQuery|chartInfo|dashboardInfo|status|deprecation)$|Key$/;

export const upstreamChanges = tool({
  name: 'upstream_changes',
  title: 'What went wrong upstream',
  description:
    'Answers "why is this dashboard or table wrong since Tuesday?" in one call. For the asset and everything upstream of it, now or ' +
    'at that time, it lists breaking changes, failed job runs, failed assertions, active incidents, deleted tables that are still read, and then all other changes.',
  input: z.strictObject({
    asset,
    since: pastTime,
    column: column.optional().describe('Only what feeds this column.'),
    offset,
  }),
  async run({ asset, since: when, column, offset }, context) {
    const since = parsePastTime(when);
    const urn = await resolveAsset(context, asset);
    const upstream = await upstreamOf(context, urn, column, since);
    const names = [...upstream.distances.keys()];
    const [runs, assertions, incidents] = [
      await failedRuns(context, names, since),
      await failedAssertions(context, names, since),
      await activeIncidents(context, names),
    ];
    const deleted = await deletedInputs(context, urn, upstream.distances);
    const { changes, cutNames } = await changesOf(context, names, since);

    const nameOf = await namer(context, [...names, ...runs.found.map(({ urn }) => urn)]);
    const placeOf = (urn: string): string => {
      const distance = upstream.distances.get(urn);
      if (distance === undefined) return nameOf(urn);
      return `${nameOf(urn)} (${distance === 0 ? 'the asset itself' : `${counted(distance, 'hop')} up`})`;
    };
    const changeLine = ({ change, differences }: Told): string => {
      const more = differences.length - MAX_DIFFERENCES;
      const said = [...differences.slice(0, MAX_DIFFERENCES), ...(more > 0 ? [`${more} more in get_history`] : [])];
      return row(
        whenAndWho(change),
        placeOf(change.urn),
        !isCreation(context, change) && change.aspectName,
        said.join('; '),
        change.urn,
      );
    };
    const others = changes.filter(({ change }) => !isBreaking(change));
    const sections: [noun: string, lines: string[]][] = [
      ['breaking change', changes.filter(({ change }) => isBreaking(change)).map(changeLine)],
      ['failed run', runs.found.map((each) => troubleLine(each, placeOf))],
      ['failed assertion', assertions.found.map((each) => troubleLine(each, placeOf))],
      ['active incident', incidents.found.map((each) => troubleLine(each, placeOf))],
      ['deleted input', deleted.edges.map((edge) => row(edge.upstream, `still read by ${placeOf(edge.downstream)}`))],
      ['structural change', others.filter(({ change }) => OF_CONTENT.test(change.aspectName)).map(changeLine)],
      ['other change', others.filter(({ change }) => !OF_CONTENT.test(change.aspectName)).map(changeLine)],
    ];
    const counts = sections.map(([noun, lines]) => counted(lines.length, noun)).join(', ');
    return {
      summary: `Since ${timeOf(since)}, in the asset and ${upstream.count} upstream of it: ${counts}. Each kind is listed oldest first.`,
      lines: sections.flatMap(([noun, lines]) => (lines.length > 0 ? [`${noun.toUpperCase()}S`, ...lines] : [])),
      offset,
      notes: [
        upstream.count === 0 && (whyNoLineage(context.model, urn) ?? false),
        upstream.truncated && `Only the nearest ${MAX_ASSETS} assets were examined: call again for one further up.`,
        deleted.truncated && `Deleted inputs were sought only among the nearest ${MAX_WALKED} assets.`,
        cutNames > 0 && `For ${counted(cutNames, 'name')}, only the last ${MAX_CHANGES_A_NAME} changes were read.`,
        [runs, assertions, incidents].some(({ isCut }) => isCut) &&
          `Only ${MAX_EXAMINED} runs, assertions or incidents of each kind were examined: call again for an asset further up.`,
        ...(await trimNotes(context, since)),
        'The catalog knows only what sources report, and you see only what you may read. The rows themselves are not checked.',
      ].filter((note) => note !== false),
    };
  },
});

/** Each name with its distance. What was upstream then counts too: a table that has since been dropped is a likely cause. */
async function upstreamOf(
  { graph, search, principal }: Context,
  urn: string,
  column: string | undefined,
  since: number,
): Promise<{ distances: Map<string, number>; count: number; truncated: boolean }> {
  const query = {
    urn,
    direction: 'upstream',
    columns: column === undefined ? undefined : [column],
    limit: MAX_ASSETS,
  } as const;
  const now = await graph.impact({ ...query, checksColumn: true }, principal);
  requireKnown(now, urn);
  const then = await unlessFailure('gone', graph.impact({ ...query, asOf: { time: since } }, principal));
  const [own = [urn]] = await search.assetNames({ urns: [urn] }, principal);
  const distances = new Map(own.map((name) => [name, 0]));
  let count = 0;
  for (const { names, distance } of [...now.assets, ...(then?.assets ?? [])]) {
    if (!names.some((name) => distances.has(name))) count++;
    for (const name of names) if (!distances.has(name)) distances.set(name, distance);
  }
  return { distances, count, truncated: now.truncated || then?.truncated === true };
}

/** Lineage hides soft-deleted tables. One that went before the period has no change in it, but may be what is wrong. */
async function deletedInputs(
  { graph, search, principal }: Context,
  urn: string,
  examined: ReadonlyMap<string, number>,
): Promise<{ edges: LineageEdge[]; truncated: boolean }> {
  const depth = Math.max(...examined.values()) + 1;
  const query = { urn, direction: 'upstream', depth, merge: true, includeRemoved: true, limit: MAX_WALKED } as const;
  const { edges, truncated } = await graph.lineage(query, principal);
  const leaving = edges.filter(({ upstream, downstream }) => examined.has(downstream) && !examined.has(upstream));
  if (leaving.length === 0) return { edges: [], truncated };
  const urns = [...new Set(leaving.map(({ upstream }) => upstream))];
  const filter = [[criterionOf({ field: 'removed', value: 'true' })]];
  const { results } = await search.search({ urns, entityTypes: ['dataset'], filter, limit: urns.length }, principal);
  const deleted = new Set(results.map((hit) => hit.urn));
  return { edges: leaving.filter(({ upstream }) => deleted.has(upstream)), truncated };
}

interface Told {
  readonly change: LoggedChange;
  readonly differences: readonly string[];
}

/** Oldest first. The first values of a new entity are left out, as its creation stands for them. */
async function changesOf(
  context: Context,
  names: readonly string[],
  since: number,
): Promise<{ changes: Told[]; cutNames: number }> {
  const told: Told[] = [];
  let cutNames = 0;
  for (const urn of names) {
    context.principal.signal?.throwIfAborted();
    const { changes, isCut } = await changesSince(context, { urn }, since, MAX_CHANGES_A_NAME);
    const creation = changes.findLast((change) => isCreation(context, change));
    const isFirstValue = (change: LoggedChange): boolean =>
      change !== creation && change.runId === creation?.runId && !change.previousValue && !isBreaking(change);
    for (const change of changes.filter((each) => !isFirstValue(each)))
      told.push({ change, differences: await differencesOf(context, change) });
    cutNames += Number(isCut);
  }
  const changes = told.filter(({ differences }) => differences.length > 0);
  return { changes: changes.sort((a, b) => a.change.sequence - b.change.sequence), cutNames };
}
