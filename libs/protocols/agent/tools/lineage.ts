import { z } from 'zod';
import { Failure } from '#base/errors';
import { groupBy } from '#base/multimap';
import { counted } from '#base/plurals';
import type { AffectedAsset, ImpactReply } from '#core/api';
import { labelOf } from '#core/indexing';
import { namer, resolveAsset } from '../names.js';
import { whyNoLineage } from '../no-lineage.js';
import { listed, row } from '../reply.js';
import { asset, column, offset, tool, type Context } from '../tool.js';

const MAX_ASSETS = 2000;
const CUT = `Only the nearest ${MAX_ASSETS} assets were followed, and there are more.`;

export const getLineage = tool({
  name: 'get_lineage',
  title: 'Get lineage',
  description:
    'Where an asset or one of its columns comes from (upstream), or what is made from it (downstream), nearest first. ' +
    'For all that a change would reach, with owners, use get_impact.',
  input: z.strictObject({
    asset,
    direction: z.enum(['upstream', 'downstream']).default('upstream'),
    depth: z.int().min(1).max(100).default(3).describe('The most hops.'),
    column: column.optional().describe('Follow only this column.'),
    offset,
  }),
  async run({ asset, direction, depth, column, offset }, context) {
    const { graph, principal } = context;
    const urn = await resolveAsset(context, asset);
    // One hop further shows whether the depth left anything out.
    const query = { urn, direction, depth: depth + 1, limit: MAX_ASSETS, checksColumn: true };
    const reach = await graph.impact({ ...query, columns: column === undefined ? undefined : [column] }, principal);
    requireLineage(context, reach, urn);
    const { nodes, edges } = await graph.lineage({ ...query, merge: true }, principal);
    const assets = reach.assets.filter(({ distance }) => distance <= depth);
    const shown = new Set([nodes[0]?.urn ?? urn, ...assets.map((each) => each.urn)]);
    const nameOf = await namer(context, [...shown]);
    const [own, nearer] =
      direction === 'upstream' ? (['upstream', 'downstream'] as const) : (['downstream', 'upstream'] as const);
    const edgesOf = groupBy(
      edges.filter((edge) => shown.has(edge[nearer])),
      (edge) => edge[own],
    );
    const neighbours = (of: string): string =>
      listed(
        direction === 'upstream' ? 'feeds' : 'reads',
        (edgesOf.get(of) ?? []).map((edge) => nameOf(edge[nearer])),
      );
    return {
      summary: `${counted(assets.length, 'asset')} ${direction}, within ${counted(depth, 'hop')}.`,
      lines: assets.map((each) => row(reachedLine(each, nameOf), neighbours(each.urn))),
      offset,
      notes: [
        ...(assets.length < reach.assets.length ? ['The lineage goes on: raise depth to follow it.'] : []),
        ...notesOn({ ...reach, assets }),
      ],
    };
  },
});

export const getImpact = tool({
  name: 'get_impact',
  title: 'Get impact',
  description:
    'Every asset that a change of this asset, or of some of its columns, would reach, at any distance, with the owners to tell.',
  input: z.strictObject({
    asset,
    columns: z.array(column).min(1).max(100).optional().describe('Only what reads these columns.'),
    offset,
  }),
  async run({ asset, columns, offset }, context) {
    const urn = await resolveAsset(context, asset);
    const query = {
      urn,
      columns,
      direction: 'downstream',
      limit: MAX_ASSETS,
      checksColumn: true,
      displayNames: true,
    } as const;
    const impact = await context.graph.impact(query, context.principal);
    requireLineage(context, impact, urn);
    return {
      summary: `A change would reach ${counted(impact.assets.length, 'asset')}.`,
      lines: impactLines(impact),
      offset,
      notes: notesOn(impact),
    };
  },
});

export function requireKnown({ unknown }: ImpactReply, urn: string): void {
  if (unknown) throw new Failure('notFound', `${urn} does not exist, and no lineage mentions it`);
}

function requireLineage({ model }: Context, reach: ImpactReply, urn: string): void {
  requireKnown(reach, urn);
  const reason = reach.assets.length === 0 && whyNoLineage(model, urn);
  if (reason) throw new Failure('invalid', reason);
}

export function impactLines({ assets, displayNames = {} }: ImpactReply): string[] {
  const nameOf = (urn: string): string => displayNames[urn] ?? labelOf(urn);
  return assets.map((each) => row(reachedLine(each, nameOf), listed('owners', each.owners.map(nameOf)) || 'no owner'));
}

export function notesOn({ assets, truncated }: ImpactReply): string[] {
  return [
    ...(assets.length === 0 ? ['Only lineage that sources have reported, and that you may read, is known.'] : []),
    ...(assets.some(({ traced }) => !traced)
      ? ['"Not traced" means that column lineage is missing on the way, so the asset may or may not use the column.']
      : []),
    ...(truncated ? [CUT] : []),
  ];
}

function reachedLine({ urn, distance, columns, traced }: AffectedAsset, nameOf: (urn: string) => string): string {
  return row(counted(distance, 'hop'), nameOf(urn), urn, listed('columns', columns), !traced && 'not traced');
}
