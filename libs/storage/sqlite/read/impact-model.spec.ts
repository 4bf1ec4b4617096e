import { expect, it } from '@jest/globals';
import fc from 'fast-check';
import type { ReadScope } from '#core/access';
import { columnUrn, fieldPathOf, parentOf } from '#core/indexing';
import { columnLineage, job, table, TestLog, TestReplica } from '../replica.fixture.js';

const TABLES = [...'abcdef'].map(table);
const JOB = job('j');
const CHART = 'urn:li:chart:(looker,c)';
const BOARD = 'urn:li:dashboard:(looker,d)';
const ALL = [...TABLES, JOB, CHART, BOARD];
const V2 = '[version=2.0].[type=int].';

const aTable = fc.constantFrom(...TABLES);
const tables = fc.subarray(TABLES, { minLength: 1, maxLength: 2 });
const path = fc.constantFrom('x', 'x', 'X', `${V2}x`, 'y');
/** Each picks one of the inputs and one of the outputs. */
const pairs = fc.array(fc.tuple(fc.nat(1), path, fc.nat(1), path), { maxLength: 3 });
const step = fc.oneof(
  { weight: 7, arbitrary: fc.record({ does: fc.constant('read'), urn: aTable, inputs: tables, pairs }) },
  { weight: 2, arbitrary: fc.record({ does: fc.constant('read'), urn: fc.constant(CHART), inputs: tables, pairs }) },
  {
    weight: 2,
    arbitrary: fc.record({ does: fc.constant('read'), urn: fc.constant(JOB), inputs: tables, outputs: tables, pairs }),
  },
  {
    weight: 3,
    arbitrary: fc.record({
      does: fc.constant('schema'),
      urn: aTable,
      paths: fc.constantFrom(['x', 'y'], ['X', 'y'], [`${V2}x`], ['x', 'X']),
    }),
  },
  { weight: 2, arbitrary: fc.record({ does: fc.constant('sibling'), urn: aTable, other: aTable }) },
  fc.record({ does: fc.constant('owner'), urn: fc.constantFrom(...ALL), owner: fc.constantFrom('p', 'q') }),
  fc.record({ does: fc.constant('status'), urn: fc.constantFrom(...ALL), removed: fc.boolean() }),
);
type Step = typeof step extends fc.Arbitrary<infer Each> ? Each : never;
type Read = Extract<Step, { does: 'read' }> & { outputs?: string[] };

function columnEdgesOf({ urn, inputs, outputs = [urn], pairs }: Read): [string, string][] {
  return pairs.map(([input, from, output, to]) => [
    columnUrn(inputs[input % inputs.length], from),
    columnUrn(outputs[output % outputs.length], to),
  ]);
}

function write(log: TestLog, it: Step): void {
  if (it.does === 'schema')
    log.write(it.urn, 'schemaMetadata', { fields: it.paths.map((fieldPath) => ({ fieldPath })) });
  else if (it.does === 'sibling') log.write(it.urn, 'siblings', { siblings: [it.other], primary: false });
  else if (it.does === 'owner') log.write(it.urn, 'ownership', { owners: [{ owner: `urn:li:corpuser:${it.owner}` }] });
  else if (it.does === 'status') log.write(it.urn, 'status', { removed: it.removed });
  else writeLineage(log, it);
}

function writeLineage(log: TestLog, it: Read): void {
  const edges = columnEdgesOf(it);
  const fineGrainedLineages = columnLineage(...edges);
  if (it.urn === JOB) {
    log.write(JOB, 'dataJobInputOutput', { inputDatasets: it.inputs, outputDatasets: it.outputs, fineGrainedLineages });
  } else if (it.urn === CHART) {
    const fields = edges.map(([from, to]) => ({ schemaFieldUrn: from, schemaField: { fieldPath: fieldPathOf(to) } }));
    log
      .write(CHART, 'chartInfo', { inputs: it.inputs.map((string) => ({ string })) })
      .write(CHART, 'inputFields', { fields });
  } else {
    const upstreams = it.inputs.map((dataset) => ({ dataset, type: 'TRANSFORMED' }));
    log.write(it.urn, 'upstreamLineage', { upstreams, fineGrainedLineages });
  }
}

type Hop = [from: string, to: string, length: number];

/** Least distances, by trying every hop until nothing gets shorter. */
function spread(starts: [string, number][], hops: Hop[]): Map<string, number> {
  const distances = new Map<string, number>();
  const shorten = (node: string, distance: number) =>
    distance < (distances.get(node) ?? Infinity) && distances.set(node, distance);
  for (const [node, distance] of starts) shorten(node, distance);
  while (hops.some(([from, to, length]) => shorten(to, (distances.get(from) ?? Infinity) + length)));
  return distances;
}

/** The catalog after some steps, as plain lists of what one caller is shown. An asset is its sorted names. */
function modelOf(steps: Step[], hidden: string[]) {
  const latest = [...new Map(steps.map((it) => [`${it.does} ${it.urn}`, it])).values()];
  const shown = (urn: string) =>
    !hidden.includes(urn) && !latest.some((it) => it.does === 'status' && it.urn === urn && it.removed);
  const all = <Does extends Step['does']>(does: Does) =>
    latest.filter((it) => it.does === does && shown(it.urn)) as Extract<Step, { does: Does }>[];
  const joins = all('sibling')
    .filter(({ other }) => shown(other))
    .flatMap(({ urn, other }): Hop[] => [
      [urn, other, 0],
      [other, urn, 0],
    ]);
  const namesOf = (urn: string) => [...spread([[urn, 0]], joins).keys()].sort();
  const assetOf = (urn: string) => namesOf(urn).join(' ');
  const schemasOf = (urn: string) =>
    all('schema')
      .filter((it) => namesOf(urn).includes(it.urn))
      .map(({ paths }) => paths.map((each) => each.replace(V2, '')));
  const columnOf = (urn: string) => {
    const name = fieldPathOf(urn).replace(V2, '');
    const counts = schemasOf(parentOf(urn)).map(
      (names) => names.filter((each) => each.toLowerCase() === name.toLowerCase()).length,
    );
    return `${assetOf(parentOf(urn))}#${Math.max(0, ...counts) === 1 ? name.toLowerCase() : name}`;
  };
  const reads: Read[] = all('read');
  const edges = [
    ...reads.flatMap(({ urn, inputs, outputs = [] }) => [
      ...inputs.map((up) => [up, urn]),
      ...outputs.map((down) => [urn, down]),
    ]),
    [CHART, BOARD],
  ]
    .filter(([up, down]) => shown(up) && shown(down) && (up === down || assetOf(up) !== assetOf(down)))
    .map(([up, down]): Hop => [assetOf(up), assetOf(down), 1]);
  const links = reads.flatMap((it) =>
    columnEdgesOf(it)
      .filter((ends) => ends.map(parentOf).every(shown))
      .map(([up, down]) => ({
        from: columnOf(up),
        to: columnOf(down),
        input: assetOf(parentOf(up)),
        output: assetOf(parentOf(down)),
        byJob: it.urn === JOB,
        joinsNames: parentOf(up) !== parentOf(down) && columnOf(up) === columnOf(down),
      })),
  );
  const ownersOf = (asset: string) =>
    [
      ...new Set(
        all('owner')
          .filter(({ urn }) => assetOf(urn) === asset)
          .map(({ owner }) => `urn:li:corpuser:${owner}`),
      ),
    ].sort();
  return { shown, assetOf, columnOf, edges, links, ownersOf };
}
type Model = ReturnType<typeof modelOf>;

function naiveWalk(start: string, hops: Hop[]) {
  const distances = spread([[start, 0]], hops);
  const edges = hops.filter(([from]) => distances.has(from)).map(([from, to]) => `${from}>${to}`);
  return { nodes: Object.fromEntries(distances), edges: [...new Set(edges)].sort() };
}

function naiveColumnImpact({ edges, links }: Model, column: string) {
  const assetIn = (node: string) => node.split('#')[0];
  const start = assetIn(column);
  const traced = spread(
    [[column, 0]],
    [
      ...links.flatMap(({ from, to, input, output, byJob }): Hop[] => [
        [from, to, byJob ? 2 : Number(input !== output)],
        [to, output, 0],
        ...(byJob ? [[from, JOB, 1] as Hop] : []),
      ]),
      ...edges.filter(([, to]) => to === BOARD),
    ],
  ).set(start, 0);
  const linked = (input: string, output: string) => links.some((it) => it.input === input && it.output === output);
  const ofJob = links.filter(({ byJob }) => byJob);
  const doubts: [string, number][] = [];
  let jobInDoubt = Infinity;
  for (const [input, next] of edges.filter(
    ([from, to]) => traced.has(from) && from !== JOB && from !== to && to !== BOARD,
  )) {
    const distance = traced.get(input);
    if (next !== JOB) {
      if (!linked(input, next)) doubts.push([next, distance + 1]);
      continue;
    }
    const knowsInput = ofJob.some((it) => it.input === input);
    if (!knowsInput) jobInDoubt = Math.min(jobInDoubt, distance + 1);
    for (const [, output] of edges.filter(([from, to]) => from === JOB && to !== input)) {
      if (!linked(input, output) && !(knowsInput && ofJob.some((it) => it.output === output)))
        doubts.push([output, distance + 2]);
    }
  }
  const untraced = spread(
    doubts,
    edges.filter(([from]) => from !== start),
  );
  const distanceOf = (asset: string) =>
    Math.min(traced.get(asset) ?? Infinity, untraced.get(asset) ?? Infinity, asset === JOB ? jobInDoubt : Infinity);
  const assets = [...new Set([...traced.keys(), ...untraced.keys(), JOB].map(assetIn))];
  return Object.fromEntries(
    assets
      .filter((asset) => asset !== start && distanceOf(asset) < Infinity)
      .map((asset) => [
        asset,
        {
          distance: distanceOf(asset),
          traced: traced.has(asset),
          columns: [...traced.keys()].filter((node) => node.startsWith(`${asset}#`)).sort(),
        },
      ]),
  );
}

it('gives the merged lineage and the impact of a naive model, to every caller, now and in the past', () => {
  const met = new Set<string>();
  const history = fc.array(step, { minLength: 10, maxLength: 24, size: 'max' });
  fc.assert(
    fc.property(history, fc.subarray(ALL, { maxLength: 2 }), path, (steps, hidden, asked) => {
      const log = new TestLog().write(BOARD, 'dashboardInfo', { charts: [CHART] });
      const heads = steps.map((it) => (write(log, it), log.head));
      const { index, db } = new TestReplica().follow(log);
      const readable = ALL.filter((urn) => !hidden.includes(urn));
      const scope: ReadScope =
        hidden.length > 0 ? readable.map((urn) => ({ entityType: '*', urnGlob: `*${urn}*` })) : null;

      for (const [count, asOf] of [
        [steps.length, undefined],
        [7, { sequence: heads[6] }],
      ] as const) {
        const model = modelOf(steps.slice(0, count), hidden);
        const walk = (urn: string, keyOf: (urn: string) => string) => {
          const { nodes, edges } = index.lineage({ urn, direction: 'downstream', merge: true, asOf }, scope);
          expect(new Set(nodes.map((node) => keyOf(node.urn))).size).toBe(nodes.length);
          return {
            nodes: Object.fromEntries(nodes.map((node) => [keyOf(node.urn), node.distance])),
            edges: edges.map(({ upstream, downstream }) => `${keyOf(upstream)}>${keyOf(downstream)}`).sort(),
          };
        };
        const impact = (urn: string, columns?: string[]) =>
          index
            .impact({ urn, columns, direction: 'downstream', asOf }, scope)
            .assets.map((asset) => ({ ...asset, key: asset.names.toSorted().join(' ') }));

        for (const urn of TABLES.filter(model.shown)) {
          const below = naiveWalk(model.assetOf(urn), model.edges);
          expect(walk(urn, model.assetOf)).toEqual(below);
          expect(
            impact(urn)
              .map(({ key, distance, owners }) => [key, distance, owners.toSorted()])
              .sort(),
          ).toEqual(
            Object.entries(below.nodes)
              .filter(([, distance]) => distance > 0)
              .map(([key, distance]) => [key, distance, model.ownersOf(key)])
              .sort(),
          );

          const column = columnUrn(urn, asked);
          const hops = model.links.filter(({ joinsNames }) => !joinsNames).map(({ from, to }): Hop => [from, to, 1]);
          expect(walk(column, model.columnOf)).toEqual(naiveWalk(model.columnOf(column), hops));
          const assets = impact(urn, [asked]);
          expect(
            Object.fromEntries(
              assets.map(({ key, urn, distance, traced, columns }) => [
                key,
                { distance, traced, columns: columns.map((name) => model.columnOf(columnUrn(urn, name))).sort() },
              ]),
            ),
          ).toEqual(naiveColumnImpact(model, model.columnOf(column)));
          for (const { urn, names, traced } of assets)
            met.add(`${names.length > 1 ? 'twins' : urn.split(':')[2]} ${traced}`);
        }
      }
      db.close();
    }),
    { seed: 20261229, numRuns: 60, endOnFailure: true },
  );
  const kinds = ['chart', 'dashboard', 'dataJob', 'dataset', 'twins'];
  expect([...met].sort()).toEqual(kinds.flatMap((kind) => [`${kind} false`, `${kind} true`]));
});
