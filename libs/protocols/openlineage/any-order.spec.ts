import { describe, expect, it } from '@jest/globals';
import fc from 'fast-check';
import { MemoryCatalog } from './catalog.fixture.js';
import {
  columns,
  fieldOf,
  hiveTable,
  jobEvent,
  lifecycle,
  owners,
  path,
  runOf,
  schema,
  table,
} from './events.fixture.js';
import { SCENARIOS } from './scenarios.fixture.js';

/** All of the events and some of them again, in any order, in two commits. */
const deliveriesOf = (events) =>
  fc
    .subarray(events)
    .chain((repeats) => fc.shuffledSubarray([...events, ...repeats], { minLength: events.length + repeats.length }))
    .chain((sent) => fc.nat(sent.length).map((cut) => [sent.slice(0, cut), sent.slice(cut)]));

async function expectSameCatalog(expected, events, commits) {
  const catalog = new MemoryCatalog();
  for (const commit of commits) await catalog.send(...commit);
  expect(catalog.contents).toEqual(expected.contents);
  expect(await catalog.try(events)).toEqual(events.map(() => 'unchanged'));
}

describe.each(Object.keys(SCENARIOS))('%s', (name) => {
  const { events, jobs, tables, edges, columnEdges = [] } = SCENARIOS[name]();

  it('gives its tables, edges and columns', async () => {
    const catalog = await new MemoryCatalog().send(...events);
    expect({ tables: catalog.tables, edges: catalog.edges, columnEdges: catalog.columnEdges }).toEqual({
      tables,
      edges,
      columnEdges,
    });
    if (jobs) expect(catalog.urns('dataJob')).toEqual(jobs);
  });

  it('gives the same catalog shuffled and repeated, and then logs nothing', async () => {
    const expected = await new MemoryCatalog().send(...events);
    await fc.assert(
      fc.asyncProperty(deliveriesOf(events), (commits) => expectSameCatalog(expected, events, commits)),
      { seed: 17, numRuns: 8, examples: [[[events.toReversed()]]] },
    );
  });
});

it('gives the same catalog for any order of any events of one job', async () => {
  const maybe = (...values) => fc.constantFrom(undefined, ...values);
  const facets = fc
    .tuple(
      maybe(schema('x'), schema('x', 'y')),
      maybe(owners('ana'), owners('bo'), { ownership: { _deleted: true } }),
      maybe(lifecycle('DROP'), lifecycle('CREATE'), lifecycle('RENAME', table('a')), lifecycle('RENAME', table('d'))),
      maybe(columns({ x: [fieldOf(table('a'), 'x')] }), columns({ y: [fieldOf(path('c'), 'y')] })),
    )
    .map((each) => Object.assign({}, ...each));
  const dataset = fc.tuple(fc.constantFrom([table, 'a'], [table, 'b'], [path, 'c'], [hiveTable, 'c']), facets);
  const datasets = fc.array(
    dataset.map(([[make, name], own]) => make(name, own)),
    { maxLength: 2 },
  );
  const event = fc
    .record({
      run: fc.constantFrom('1', '2', '3', '4', '5', undefined),
      type: fc.constantFrom('START', 'RUNNING', 'COMPLETE', 'COMPLETE', 'FAIL', 'ABORT', 'OTHER'),
      second: fc.nat(8),
      inputs: datasets,
      outputs: datasets,
      facets: maybe(owners('ana'), owners('bo'), { sql: { query: 'a' } }, { sql: { _deleted: true } }),
    })
    .map(({ run, type, second, ...rest }) =>
      run ? runOf(run, 'load')(type, second, rest) : jobEvent('load', second, rest),
    );
  const cases = fc
    .array(event, { minLength: 2, maxLength: 10 })
    .chain((events) => fc.tuple(fc.constant(events), deliveriesOf(events)));
  await fc.assert(
    fc.asyncProperty(cases, async ([events, commits]) =>
      expectSameCatalog(await new MemoryCatalog().send(...events), events, commits),
    ),
    { seed: 17, numRuns: 40 },
  );
});
