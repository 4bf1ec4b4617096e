import { stringify } from 'csv-stringify/sync';
import type { LineageReply } from '#core/api';
import type { LineageDirection } from '#core/catalog';
import { printable } from '../terminal/print.js';
import { kindOf, labelOf } from './labels.js';

/** Deeper levels get no more indentation, so the output of a long chain stays linear in size. */
const MAX_INDENT = 40;

/** Each node is expanded once, at its least distance. Every other edge to it is a line that says so. */
export function tree({ nodes, edges }: LineageReply, direction: LineageDirection): string[] {
  const distances = new Map(nodes.map(({ urn, distance }) => [urn, distance]));
  const kinds = new Map(nodes.map(({ urn, names = [] }) => [urn, names.length > 1 ? ` (${kindOf(names)})` : '']));
  const children = new Map<string, string[]>(nodes.map(({ urn }) => [urn, []]));
  for (const edge of edges) {
    children.get(direction === 'upstream' ? edge.downstream : edge.upstream)?.push(edge[direction]);
  }

  const lines: string[] = [];
  const expanded = new Set<string>();
  const pending = nodes
    .filter(({ distance }) => distance === 0)
    .map(({ urn }) => ({ urn, depth: 0, lead: '', branch: '' }));
  for (let node = pending.pop(); node; node = pending.pop()) {
    const { urn, depth, lead, branch } = node;
    const isHome = distances.get(urn) === depth && !expanded.has(urn);
    const level = depth > MAX_INDENT ? `[${depth}] ` : '';
    lines.push(
      `${lead}${branch}${level}${urn}${isHome ? kinds.get(urn) : expanded.has(urn) ? ' (see above)' : ' (see below)'}`,
    );
    if (!isHome) continue;
    expanded.add(urn);
    const below = depth === 0 || depth >= MAX_INDENT ? lead : lead + (branch === '└─ ' ? '   ' : '│  ');
    for (const [at, child] of (children.get(urn) ?? []).sort().reverse().entries()) {
      pending.push({ urn: child, depth: depth + 1, lead: below, branch: at === 0 ? '└─ ' : '├─ ' });
    }
  }
  return lines;
}

/** Cells that a spreadsheet would run as formulas get a leading apostrophe. */
export function csv(rows: readonly (readonly (string | number)[])[]): string[] {
  const cells = rows.map((row) => row.map((cell) => (typeof cell === 'string' ? printable(cell) : cell)));
  return stringify(cells, { escape_formulas: true, eof: false }).split('\n');
}

/** One row an edge, with the distance of the end that the edge leads to. */
export function edgesCsv({ nodes, edges }: LineageReply, direction: LineageDirection): string[] {
  const distances = new Map(nodes.map(({ urn, distance }) => [urn, distance]));
  const rows = edges.map((edge) => [edge.upstream, edge.downstream, distances.get(edge[direction]) ?? 0] as const);
  return csv([['upstream', 'downstream', 'distance'], ...rows.sort((a, b) => a[2] - b[2])]);
}

export function mermaid({ nodes, edges, truncated }: LineageReply): string[] {
  const ids = new Map(nodes.map(({ urn }, at) => [urn, `n${at}`]));
  const escaped = (text: string): string =>
    printable(text).replace(/[^\p{L}\p{N} ._,()/+-]/gu, (character) => `#${character.codePointAt(0)};`);
  return [
    'flowchart LR',
    ...(truncated ? ['  %% truncated'] : []),
    ...nodes.map((node) => `  ${ids.get(node.urn)}["${escaped(labelOf(node))}"]`),
    ...edges.map(({ upstream, downstream }) => `  ${ids.get(upstream)} --> ${ids.get(downstream)}`),
  ];
}

export function dot({ nodes, edges, truncated }: LineageReply): string[] {
  const quoted = (text: string): string => `"${printable(text).replace(/["\\]/g, '\\$&')}"`;
  return [
    'digraph lineage {',
    ...(truncated ? ['  // truncated'] : []),
    '  rankdir=LR;',
    '  node [shape=box];',
    ...nodes.map((node) => `  ${quoted(node.urn)} [label=${quoted(labelOf(node).replaceAll('&', '&amp;'))}];`),
    ...edges.map(({ upstream, downstream }) => `  ${quoted(upstream)} -> ${quoted(downstream)};`),
    '}',
  ];
}
