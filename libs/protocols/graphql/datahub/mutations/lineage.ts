import { Failure } from '#base/errors';
import type { JsonObject } from '#base/json';
import { assetOf, entityTypeOf } from '#base/urn';
import { DRAWN_BY_HAND, placeOfEdge, storedEdge, type EdgePlace } from '../../lineage-places.js';
import type { Layer } from '../layer.js';
import { withInput, type Edit, type Step } from './edit.js';

interface EdgeInput {
  readonly upstreamUrn: string;
  readonly downstreamUrn: string;
}

type ColumnLinks = { upstreams?: string[]; downstreams?: string[]; transformOperation?: string; query?: string };

export const lineage: Layer = {
  types: `
    input LineageEdge { upstreamUrn: String!, downstreamUrn: String! }
    input UpdateLineageInput { edgesToAdd: [LineageEdge!]! = [], edgesToRemove: [LineageEdge!]! = [] }
  `,
  fields: {
    Mutation: {
      updateLineage: withInput(
        'UpdateLineageInput',
        async (input: Record<'edgesToAdd' | 'edgesToRemove', EdgeInput[]>, edit) => {
          await Promise.all(input.edgesToAdd.map((edge) => add(placeOf(edge, edit), edit)));
          await Promise.all(input.edgesToRemove.map((edge) => remove(placeOf(edge, edit), edit)));
        },
      ),
    },
  },
};

function placeOf({ upstreamUrn, downstreamUrn }: EdgeInput, edit: Edit): EdgePlace {
  const [upstream, downstream] = [edit.locate(upstreamUrn).urn, edit.locate(downstreamUrn).urn];
  const place = placeOfEdge(upstream, downstream);
  if (!place)
    throw new Failure(
      'unsupported',
      `lineage from a ${entityTypeOf(upstream)} to a ${entityTypeOf(downstream)} cannot be edited this way`,
    );
  edit.target(place.holder);
  return place;
}

async function add(place: EdgePlace, edit: Edit): Promise<void> {
  const { holder, other, aspectName, list, key } = place;
  if (other === holder) throw new Failure('invalid', `${holder} cannot be made upstream of itself`);
  await edit.existing([other]);
  if (storedEdge(place, await edit.current(holder, aspectName))) return;
  const own = key === 'dataset' ? { type: 'TRANSFORMED', auditStamp: edit.stamp } : { lastModified: edit.stamp };
  edit.patch(holder, aspectName, [
    [[list, other], { ...own, [key]: other, created: edit.stamp, properties: DRAWN_BY_HAND }],
  ]);
}

async function remove({ holder, other, aspectName, list, bareList }: EdgePlace, edit: Edit): Promise<void> {
  const value = await edit.current(holder, aspectName);
  if (!value) return;
  const lists = bareList ? [list, bareList] : [list];
  edit.patch(holder, aspectName, [...lists.map((name): Step => [[name, other]]), ...columnLinksOf(value, other, list)]);
}

/** The links between their columns would keep the two entities joined. */
function columnLinksOf(value: JsonObject, other: string, list: string): Step[] {
  const isOutput = list === 'outputDatasetEdges';
  return ((value.fineGrainedLineages ?? []) as ColumnLinks[]).flatMap((links) => {
    const { upstreams = [], downstreams = [], transformOperation = 'NONE', query = 'NONE' } = links;
    const pathTo = (downstream: string): string[] => ['fineGrainedLineages', transformOperation, downstream, query];
    const isOthers = (column: string): boolean => assetOf(column) === other;
    if (isOutput) return downstreams.filter(isOthers).map((downstream): Step => [pathTo(downstream)]);
    return upstreams
      .filter(isOthers)
      .flatMap((upstream) => downstreams.map((downstream): Step => [[...pathTo(downstream), upstream]]));
  });
}
