import { describe, expect, it } from '@jest/globals';
import type { LineageReply } from '#core/api';
import { csv, dot, edgesCsv, mermaid, tree } from './formats.js';

function lineage(distances: Record<string, number>, ...pairs: [string, string][]): LineageReply {
  return {
    nodes: Object.entries(distances).map(([urn, distance]) => ({ urn, distance })),
    edges: pairs.map(([upstream, downstream]) => ({ upstream, downstream })),
    truncated: false,
  };
}

describe('tree', () => {
  it('shows every edge of a diamond with a loop and a shortcut, and expands each node once', () => {
    const graph = lineage(
      { a: 0, b: 1, c: 1, d: 2 },
      ['a', 'b'],
      ['a', 'c'],
      ['b', 'c'],
      ['b', 'd'],
      ['c', 'd'],
      ['d', 'a'],
    );
    expect(tree(graph, 'downstream')).toEqual([
      'a',
      '├─ b',
      '│  ├─ c (see below)',
      '│  └─ d',
      '│     └─ a (see above)',
      '└─ c',
      '   └─ d (see above)',
    ]);
  });

  it('prints a chain of 10,000 in short lines', () => {
    const names = Array.from({ length: 10_000 }, (_, at) => `n${at}`);
    const edges = names.slice(1).map((name, at): [string, string] => [name, `n${at}`]);
    const lines = tree(lineage(Object.fromEntries(names.map((name, at) => [name, at])), ...edges), 'upstream');
    expect(lines).toHaveLength(10_000);
    expect(lines.at(-1)).toMatch(/^ {117}└─ \[9999\] n9999$/);
  });
});

describe("users' text", () => {
  const hostile = 'urn:li:dataset:(urn:li:dataPlatform:s3,a"]<b>\\\n#x,PROD)';
  const graph = lineage({ [hostile]: 0, 'urn:li:tag:t': 1 }, [hostile, 'urn:li:tag:t']);

  it('stays inside a Mermaid label', () => {
    expect(mermaid(graph)).toEqual([
      'flowchart LR',
      '  n0["a#34;#93;#60;b#62;#92;#92;n#35;x (s3 dataset)"]',
      '  n1["t (tag)"]',
      '  n0 --> n1',
    ]);
  });

  it('stays inside a DOT string', () => {
    expect(dot(graph)).toContain(
      String.raw`  "urn:li:dataset:(urn:li:dataPlatform:s3,a\"]<b>\\\\n#x,PROD)" -> "urn:li:tag:t";`,
    );
  });

  it('stays inside a CSV cell, and is no formula', () => {
    expect(edgesCsv(graph, 'downstream')[1]).toBe(
      String.raw`"urn:li:dataset:(urn:li:dataPlatform:s3,a""]<b>\\n#x,PROD)",urn:li:tag:t,1`,
    );
    expect(csv([['=1+1', '@a']])).toEqual(["'=1+1,'@a"]);
  });
});
