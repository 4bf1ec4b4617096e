import { LINEAGE, SELECTION } from '../fixed-types.js';
import { pageOf, type Unset } from '../inputs.js';
import { searchLineage, walk, type LineageInput } from '../lineage-fields.js';
import type { EntityRef, Reads } from '../reads.js';
import { field, refer, unlessHidden, type Layer } from './layer.js';
import { PAGE } from './searches.js';

type NeighboursInput = Omit<LineageInput, 'urn'> & Unset<{ separateSiblings: boolean; includeGhostEntities: boolean }>;

const DEFAULT_NEIGHBOURS = 100;

export const lineage: Layer = {
  types: `
    input SearchAcrossLineageInput { start: Int, count: Int ${LINEAGE} ${SELECTION} }
    type SearchAcrossLineageResults { ${PAGE}, searchResults: [SearchAcrossLineageResult!], facets: [FacetMetadata!] }
    input LineageInput {
      direction: LineageDirection!, start: Int, count: Int, startTimeMillis: Long, endTimeMillis: Long
      "Walks from this name alone, and gives each name of a neighbour."
      separateSiblings: Boolean
      "Keeps the neighbours that are only referred to."
      includeGhostEntities: Boolean
    }
    type EntityLineageResult { ${PAGE}, "How many neighbours were left out as ghosts." filtered: Int, relationships: [LineageRelationship!] }
    type LineageRelationship { type: String, entity: Entity, degree: Int }
  `,
  entityFields(_entity, generated) {
    const relationships = generated.get('relationships');
    return {
      lineage: unlessHidden(field('EntityLineageResult', neighbours, 'input: LineageInput!')),
      relationships: relationships && unlessHidden(relationships),
    };
  },
  fields: {
    Query: {
      searchAcrossLineage: field(
        'SearchAcrossLineageResults',
        (_root, { input }: { input: LineageInput }, reads) => searchLineage(input, reads),
        'input: SearchAcrossLineageInput!',
      ),
    },
  },
};

async function neighbours({ urn }: EntityRef, { input }: { input: NeighboursInput }, reads: Reads): Promise<object> {
  const { start, count } = pageOf({ start: input.start, count: input.count ?? DEFAULT_NEIGHBOURS });
  const { nodes, edges } = await walk({ ...input, urn }, reads, { depth: 1, merge: !input.separateSiblings });
  const [far, near] =
    input.direction === 'UPSTREAM' ? (['upstream', 'downstream'] as const) : (['downstream', 'upstream'] as const);
  const types = new Map(
    edges.filter((edge) => edge[near] === nodes[0]?.urn).map((edge) => [edge[far], edge.relationship]),
  );
  const all = nodes.slice(1);
  const isShown = await Promise.all(
    all.map(async (node) => input.includeGhostEntities || (await reads.summary(node)) !== undefined),
  );
  const shown = all.filter((_, at) => isShown[at]);
  const relationships = shown
    .slice(start, start + count)
    .map(({ urn }) => ({ type: types.get(urn), entity: refer(urn), degree: 1 }));
  return {
    start,
    count: relationships.length,
    total: shown.length,
    filtered: all.length - shown.length,
    relationships,
  };
}
