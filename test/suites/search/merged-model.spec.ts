import { isDeepStrictEqual } from 'node:util';
import fc from 'fast-check';
import { dataset, tagged } from '../../../libs/storage/sqlite/assets.fixture.js';
import { compareReplicas } from '../../../libs/storage/sqlite/compare.js';
import { runs, TestLog, TestReplica, where } from './catalogs.js';

// Random writes go to a replica and to a plain map. Searches of the one must give what a scan of the other does.

const NAMES = [
  ['postgres', 'shop.ant'],
  ['dbt', 'shop.ant'],
  ['dbt', 'team.shop.ant'],
  ['trino', 'shop.ant'],
  ['postgres', 'shop.bee'],
  ['dbt', 'shop.bee'],
].map(([platform, name]) => ({ platform, name, urn: dataset(platform, name) }));
const URNS = NAMES.map(({ urn }) => urn);
const WORDS = ['walnut', 'quince', 'medlar'];
const [PRODUCT, CHECK, PROPERTY] = ['dataProduct:teas', 'assertion:fresh', 'structuredProperty:keepDays'].map(
  (id) => `urn:li:${id}`,
);
const [FARMING, FRUIT, ROADS] = ['farming', 'fruit', 'roads'].map((id) => `urn:li:domain:${id}`);

const oneOf = (values) => fc.constantFrom(...values);
const someOf = (values) => fc.subarray(values, { maxLength: 2 });
const anyUrn = oneOf(URNS);
const write = (aspect, values, urns = anyUrn) => fc.tuple(urns, fc.constant(aspect), values);

const anyWrite = fc.oneof(
  write(
    'globalTags',
    someOf(['gold', 'pii']).map((tags) => tagged(...tags)),
  ),
  write(
    'domains',
    oneOf([FRUIT, ROADS]).map((domain) => ({ domains: [domain] })),
  ),
  write(
    'structuredProperties',
    oneOf([7, 30]).map((double) => ({ properties: [{ propertyUrn: PROPERTY, values: [{ double }] }] })),
  ),
  write(
    'datasetProperties',
    fc.record({
      description: someOf(WORDS).map((words) => words.join(' ')),
      customProperties: fc.record({
        manifest_adapter: fc.constant('postgres'),
        materialization: oneOf(['view', 'ephemeral']),
      }),
    }),
  ),
  write('status', fc.record({ removed: fc.boolean() })),
  { weight: 2, arbitrary: write('siblings', fc.record({ siblings: someOf(URNS), primary: fc.boolean() })) },
  {
    weight: 2,
    arbitrary: write(
      'upstreamLineage',
      fc.record({ upstreams: fc.tuple(fc.record({ dataset: anyUrn, type: oneOf(['COPY', 'COPY', 'VIEW']) })) }),
    ),
  },
  write(
    'twinDecisions',
    fc.tuple(anyUrn, oneOf(['JOIN', 'SPLIT'])).map(([urn, decision]) => ({ decisions: { [urn]: decision } })),
  ),
  write(
    'dataProductProperties',
    someOf(URNS).map((urns) => ({ assets: urns.map((destinationUrn) => ({ destinationUrn })) })),
    oneOf([PRODUCT]),
  ),
  write(
    'assertionInfo',
    anyUrn.map((urn) => ({ type: 'DATASET', datasetAssertion: { dataset: urn } })),
    oneOf([CHECK]),
  ),
  fc.tuple(anyUrn, oneOf([undefined, 'siblings', 'twinDecisions']), fc.constant(null)),
);

const tagsOf = (aspects) => aspects.globalTags?.tags.map(({ tag }) => tag) ?? [];
const wordsOf = (aspects) => aspects.datasetProperties?.description.split(' ') ?? [];
const keepDaysOf = (aspects) => aspects.structuredProperties?.properties[0].values[0].double;

/** Each with what it asks of one name, given its aspects, its URN and the other entities that the caller may read. */
const CRITERIA = [
  [where('tags', 'EQUAL', 'urn:li:tag:gold'), (own) => tagsOf(own).includes('urn:li:tag:gold')],
  [where('tags', 'EXISTS'), (own) => tagsOf(own).length > 0],
  [where('platform', 'IEQUAL', 'postgres'), (own, urn) => own.key && urn.includes(':postgres,')],
  [where('platform', 'IEQUAL', 'dbt', 'trino'), (own, urn) => own.key && !urn.includes(':postgres,')],
  [where('description', 'CONTAIN', 'uinc'), (own) => wordsOf(own).includes('quince')],
  [where('urn', 'EQUAL', URNS[1]), (_, urn) => urn === URNS[1]],
  [where('within', 'EQUAL', FARMING), (own) => own.domains?.domains[0] === FRUIT],
  [where('structuredProperties.keepDays', 'GREATER_THAN', '10'), (own) => keepDaysOf(own) > 10],
  [where('structuredProperties.keepDays', 'EQUAL', '7'), (own) => keepDaysOf(own) === 7],
  [
    where('dataProduct', 'EQUAL', PRODUCT),
    (_, urn, read) => read(PRODUCT).dataProductProperties?.assets.some((it) => it.destinationUrn === urn),
  ],
  [
    where('hasFailingAssertions', 'EQUAL', 'true'),
    (_, urn, read) => read(CHECK).assertionInfo?.datasetAssertion.dataset === urn,
  ],
];
const TEXTS = {
  '': () => true,
  walnut: (has) => has('walnut'),
  'walnut quince': (has) => has('walnut') && has('quince'),
  'shop -medlar': (has) => !has('medlar'),
  'walnut OR medlar': (has) => has('walnut') || has('medlar'),
};

const anyCriterion = fc.record({ at: fc.nat(CRITERIA.length - 1), negated: fc.boolean() });
const anyQuery = fc.record({
  text: oneOf(['', '', ...Object.keys(TEXTS)]),
  filter: fc.array(fc.array(anyCriterion, { minLength: 1, maxLength: 2 }), { maxLength: 2 }),
  merge: oneOf([true, true, true, false]),
  includeSoftDeleted: fc.boolean(),
  hidden: fc.subarray([...URNS, PRODUCT, CHECK], { maxLength: 3 }),
  sort: oneOf([[], [{ field: '_entityName', descending: false }], [{ field: 'description', descending: true }]]),
});

class Model {
  entities = new Map();
  deleted = new Set();

  aspectsOf = (urn) => this.entities.get(urn) ?? {};

  apply([urn, aspect, value]) {
    if (value) {
      this.entities.set(urn, { ...this.aspectsOf(urn), key: true, [aspect]: value });
      this.deleted.delete(urn);
    } else if (aspect) delete this.aspectsOf(urn)[aspect];
    else if (this.entities.delete(urn)) this.deleted.add(urn);
  }

  copies(a, b) {
    const [{ dataset, type } = {}] = this.aspectsOf(a.urn).upstreamLineage?.upstreams ?? [];
    const crossesDbt = (a.platform === 'dbt') !== (b.platform === 'dbt');
    return dataset === b.urn && type === 'COPY' && crossesDbt && a.name.endsWith(b.name.slice(-4));
  }

  states(a, b) {
    const own = this.aspectsOf(a.urn);
    const isBuilt = a.platform === 'dbt' && own.datasetProperties?.customProperties.materialization === 'view';
    const isTarget = b.platform === 'postgres' && b.name === a.name && this.entities.has(b.urn);
    return (
      own.siblings?.siblings.includes(b.urn) ||
      own.twinDecisions?.decisions[b.urn] === 'JOIN' ||
      this.copies(a, b) ||
      (isBuilt && isTarget && !NAMES.some((other) => this.copies(other, a)))
    );
  }

  linked(a, b) {
    const splits = (x, y) => this.aspectsOf(x.urn).twinDecisions?.decisions[y.urn] === 'SPLIT';
    return (this.states(a, b) || this.states(b, a)) && !splits(a, b) && !splits(b, a);
  }

  /** The sorted URNs of each asset. */
  assets({ merge, hidden, includeSoftDeleted }) {
    const shown = ({ urn }) =>
      !hidden.includes(urn) && !this.deleted.has(urn) && (includeSoftDeleted || !this.aspectsOf(urn).status?.removed);
    let groups = [];
    for (const name of NAMES.filter(shown)) {
      const joined = groups.filter((group) => merge && group.some((other) => this.linked(name, other)));
      groups = [...groups.filter((group) => !joined.includes(group)), [name, ...joined.flat()]];
    }
    return groups
      .map((group) => group.map(({ urn }) => urn).sort())
      .filter((urns) => urns.some((urn) => this.entities.has(urn)));
  }

  search(query) {
    const read = (urn) => (query.hidden.includes(urn) ? {} : this.aspectsOf(urn));
    return this.assets(query).filter((urns) => {
      const holds = ({ at, negated }) => urns.some((urn) => CRITERIA[at][1](read(urn), urn, read)) !== negated;
      const has = (word) => urns.some((urn) => wordsOf(read(urn)).includes(word));
      return TEXTS[query.text](has) && (query.filter.length === 0 || query.filter.some((group) => group.every(holds)));
    });
  }
}

function check(index, model, query) {
  const { text, merge, includeSoftDeleted, hidden, sort } = query;
  const readable = [...URNS, PRODUCT, CHECK, PROPERTY, FARMING, FRUIT].filter((urn) => !hidden.includes(urn));
  const scope = hidden.length === 0 ? null : readable.map((urn) => ({ entityType: '*', urnGlob: urn }));
  const filter = query.filter.map((group) => group.map(({ at, negated }) => ({ ...CRITERIA[at][0], negated })));
  const asked = { text, filter, merge, includeSoftDeleted, sort, entityTypes: ['dataset'], limit: 2 };
  const first = index.search({ ...asked, facets: ['tags'] }, scope);
  const results = [...first.results];
  for (let page = first; page.cursor; results.push(...page.results))
    page = index.search({ ...asked, cursor: page.cursor }, scope);

  const expected = model.search(query);
  const tags = expected.flatMap((urns) => [...new Set(urns.flatMap((urn) => tagsOf(model.aspectsOf(urn))))]);
  expect(results.map(({ urn, names = [urn] }) => names.toSorted()).sort()).toEqual(expected.toSorted());
  expect(first.total).toBe(expected.length);
  expect((first.facets[0]?.values ?? []).flatMap(({ value, count }) => Array(count).fill(value)).sort()).toEqual(
    tags.sort(),
  );
  if (!merge) return expected;
  // With a moment the links are walked, and without one the stored lists are read.
  for (const asOf of [undefined, { time: Number.MAX_SAFE_INTEGER }]) {
    const urns = results.map(({ urn }) => urn);
    const lists = index.assetNames({ urns, includeRemoved: includeSoftDeleted, asOf }, scope);
    expect(results.map(({ urn, names }) => [urn, names])).toEqual(lists.map((names) => [names[0], names]));
  }
  return expected;
}

it('filters and merges as a naive model does, for callers who may read only part', () => {
  const round = fc.record({
    writes: fc.array(anyWrite, { minLength: 4, maxLength: 12 }),
    queries: fc.array(anyQuery, { minLength: 5, maxLength: 5 }),
  });
  let partAssets = 0;
  const property = fc.property(fc.array(round, { minLength: 4, maxLength: 4 }), (rounds) => {
    const [replica, model] = [new TestReplica(), new Model()];
    const log = new TestLog()
      .write(PROPERTY, 'propertyDefinition', { qualifiedName: 'keepDays', valueType: 'urn:li:dataType:datahub.number' })
      .write(FARMING, 'domainProperties', { name: 'Farming' })
      .write(FRUIT, 'domainProperties', { name: 'Fruit', parentDomain: FARMING })
      .write(CHECK, 'assertionRunEvent', { timestampMillis: 1, result: { type: 'FAILURE' } });
    for (const { writes, queries } of rounds) {
      for (const [urn, aspect, value] of writes) {
        if (value) log.write(urn, aspect, value);
        else log.delete(urn, aspect);
        model.apply([urn, aspect, value]);
      }
      replica.follow(log);
      const whole = model.assets({ merge: true, hidden: [], includeSoftDeleted: false });
      for (const query of queries)
        for (const urns of check(replica.index, model, query))
          if (urns.length > 1 && !whole.some((asset) => isDeepStrictEqual(asset, urns))) partAssets++;
    }
    expect(compareReplicas(replica.db, new TestReplica().follow(log).db)).toEqual([]);
  });
  fc.assert(property, { seed: 7, numRuns: runs(25), endOnFailure: true });
  expect(partAssets).toBeGreaterThan(runs(20));
});
