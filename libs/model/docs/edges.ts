import type { Model, RelationshipField } from '#model/registry';

/** A kind of edge that the model allows between two entity types. */
export interface EdgeKind {
  readonly source: string;
  readonly target: string;
  readonly aspectName: string;
  readonly relationship: RelationshipField;
}

export interface Arrow {
  readonly from: string;
  readonly to: string;
  readonly label: string;
}

export function edgeKindsOf(model: Model): EdgeKind[] {
  return [...model.entities.values()].flatMap(({ name: source, aspects }) =>
    [...aspects.values()].flatMap(({ name: aspectName, relationships }) =>
      relationships.flatMap((relationship) =>
        relationship.entityTypes.map((target) => ({ source, target, aspectName, relationship })),
      ),
    ),
  );
}

/** Arrows from upstream to downstream. The first annotation of a source, target and name decides, as it does in queries. */
export function lineageOf(edges: readonly EdgeKind[]): Arrow[] {
  const first = new Map<string, EdgeKind>();
  for (const edge of edges.filter(({ relationship }) => relationship.isLineage)) {
    const key = `${edge.source} ${edge.target} ${edge.relationship.name}`;
    if (!first.has(key)) first.set(key, edge);
  }
  return [...first.values()].map(({ source, target, relationship: { name, isUpstream } }) =>
    isUpstream ? { from: target, to: source, label: name } : { from: source, to: target, label: name },
  );
}

/** One line for each pair of types, labelled with all its relationships. */
export function mermaid(arrows: readonly Arrow[]): string {
  if (arrows.length === 0) return '';
  const nodes = [...new Set(arrows.flatMap(({ from, to }) => [from, to]))];
  const lines = new Map<string, Set<string>>();
  for (const { from, to, label } of arrows) {
    const pair = `n${nodes.indexOf(from)} --> n${nodes.indexOf(to)}`;
    lines.set(pair, (lines.get(pair) ?? new Set<string>()).add(label));
  }
  return [
    '```mermaid',
    'graph LR',
    ...nodes.map((name, at) => `  n${at}["${escaped(name)}"]`),
    ...[...lines].map(([pair, labels]) => `  ${pair.replace('-->', `-->|"${[...labels].map(escaped).join(', ')}"|`)}`),
    '```',
  ].join('\n');
}

function escaped(label: string): string {
  return label.replace(/\W/gu, (character) => `#${character.codePointAt(0)};`);
}
