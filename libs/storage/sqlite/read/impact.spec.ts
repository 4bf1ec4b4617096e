import { describe, expect, it } from '@jest/globals';
import type { ReadScope } from '#core/access';
import type { ImpactQuery, LineageQuery } from '#core/catalog';
import { columnUrn } from '#core/indexing';
import { copyOf, dbt, siblings } from '../assets.fixture.js';
import {
  column,
  columnLineage,
  job,
  readingTables,
  table,
  TestLog,
  TestReplica,
  upstreams,
} from '../replica.fixture.js';

const CHART = 'urn:li:chart:(looker,chart)';
const BOARD = 'urn:li:dashboard:(looker,board)';
const BARCODE = '[version=2.0].[type=Rec].[type=string].barcode';

const short = (urn: string): string =>
  urn
    .replace(/urn:li:dataset:\(urn:li:dataPlatform:(\w+),(\w+),PROD\)/, (_, platform, name) =>
      platform === 'dbt' ? `dbt:${name}` : name,
    )
    .replace(/^urn:li:schemaField:\(([\w:]+),(.+)\)$/, '$1.$2')
    .replace(/^urn:li:(dataJob|chart|dashboard):.*,(\w+)\)$/, '$2');

/** `a.x>b.y` is an edge between two columns. */
const links = (...edges: string[]) =>
  columnLineage(...edges.map((edge) => edge.split('>').map((end) => column(end[0], end.slice(2))) as [string, string]));

class Catalog extends TestLog {
  schema(urn: string, ...paths: string[]) {
    return this.write(urn, 'schemaMetadata', { fields: paths.map((fieldPath) => ({ fieldPath })) });
  }

  reads(name: string, inputs: string, ...edges: string[]) {
    return this.write(table(name), 'upstreamLineage', {
      ...upstreams(...inputs),
      fineGrainedLineages: links(...edges),
    });
  }

  job(name: string, inputs: string, outputs: string, ...edges: string[]) {
    const [inputDatasets, outputDatasets] = [inputs, outputs].map((names) => [...names].map(table));
    return this.write(job(name), 'dataJobInputOutput', {
      inputDatasets,
      outputDatasets,
      fineGrainedLineages: links(...edges),
    });
  }

  get index() {
    return new TestReplica().follow(this).index;
  }

  /** `b@1[y]` is traced to its column y, and `c@2?b>c` is untraced for lack of column lineage from b to c. */
  impact(name: string, path?: string, rest: Partial<ImpactQuery> = {}, scope: ReadScope = null) {
    const query = { urn: table(name), columns: path && [path], direction: 'downstream', checksColumn: true, ...rest };
    return this.index.impact(query as ImpactQuery, scope).assets.map(({ urn, distance, columns, gap }) => {
      const how = gap ? `?${short(gap.upstream)}>${short(gap.downstream)}` : columns.length > 0 ? `[${columns}]` : '';
      return `${short(urn)}@${distance}${how}`;
    });
  }

  walk(urn: string, rest: Partial<LineageQuery> = {}, scope: ReadScope = null) {
    const { nodes, edges } = this.index.lineage({ urn, direction: 'downstream', ...rest }, scope);
    return {
      nodes: nodes.map((node) => `${(node.names ?? [node.urn]).map(short).join('=')}@${node.distance}`),
      edges: edges.map(({ upstream, downstream }) => `${short(upstream)}>${short(downstream)}`),
    };
  }
}

describe('one column', () => {
  it('is one node at every hop in its plain and version 2 spellings, and can be asked for by either', () => {
    const catalog = new Catalog()
      .schema(table('t'), BARCODE)
      .reads('t', 's', `s.code>t.${BARCODE}`)
      .reads('d', 't', 't.barcode>d.barcode');
    expect(catalog.walk(column('s', 'code'))).toEqual({
      nodes: ['s.code@0', `t.${BARCODE}@1`, 'd.barcode@2'],
      edges: [`s.code>t.${BARCODE}`, `t.${BARCODE}>d.barcode`],
    });
    expect(catalog.walk(column('t', 'barcode'), { direction: 'upstream' }).nodes).toEqual(['t.barcode@0', 's.code@1']);
    expect(catalog.impact('s', 'code')).toEqual(['t@1[barcode]', 'd@2[barcode]']);
    expect(catalog.impact('t', BARCODE)).toEqual(['d@1[barcode]']);
    const { edges } = catalog.index.columnEdges({ urn: table('t') }, null);
    expect(edges[0].downstream).toBe(edges[1].upstream);
  });

  it('takes the case of its schema, from when that arrives until it has two such columns', () => {
    const catalog = new Catalog().reads('v', 't', 't.harbour>v.harbour');
    const unknown = { asOf: { sequence: catalog.head } };
    catalog.schema(table('t'), 'Harbour').schema(table('v'), 'Harbour');
    const known = { asOf: { sequence: catalog.head } };
    expect(catalog.walk(column('t', 'Harbour')).edges).toEqual(['t.Harbour>v.Harbour']);
    expect(catalog.impact('t', 'HARBOUR')).toEqual(['v@1[Harbour]']);

    catalog.schema(table('t'), 'Harbour', 'harbour');
    expect(catalog.impact('t', 'Harbour')).toEqual([]);
    expect(catalog.impact('t', 'harbour')).toEqual(['v@1[Harbour]']);
    expect(catalog.impact('t', 'Harbour', known)).toEqual(['v@1[Harbour]']);
    expect(catalog.impact('t', 'Harbour', unknown)).toEqual([]);
  });

  it('is named without the escapes of its URN', () => {
    const catalog = new Catalog().schema(table('a'), 'SUM(t)').reads('b', 'a', 'a.SUM%28t%29>b.max%28a%2Cb%29');
    expect(catalog.impact('a', 'SUM(t)')).toEqual(['b@1[max(a,b)]']);
    expect(catalog.impact('a', undefined, { urn: column('a', 'SUM%28t%29') })).toEqual(['b@1[max(a,b)]']);
  });

  it("is the same under its asset's other names", () => {
    const fineGrainedLineages = columnLineage([column('a', 'x'), columnUrn(dbt('m'), 'email')]);
    const catalog = new Catalog()
      .schema(dbt('m'), 'email')
      .schema(table('m'), 'EMAIL')
      .write(dbt('m'), 'upstreamLineage', { ...upstreams('a'), fineGrainedLineages })
      .write(table('m'), 'upstreamLineage', {
        ...copyOf(dbt('m')),
        fineGrainedLineages: columnLineage([columnUrn(dbt('m'), 'email'), column('m', 'email')]),
      })
      .reads('v', 'm', 'm.EMAIL>v.to');
    expect(catalog.walk(column('a', 'x'), { merge: true })).toEqual({
      nodes: ['a.x@0', 'm.EMAIL=dbt:m.email@1', 'v.to@2'],
      edges: ['a.x>m.EMAIL', 'm.EMAIL>v.to'],
    });
    expect(catalog.impact('a', 'x')).toEqual(['m@1[EMAIL]', 'v@2[to]']);
  });

  it('has lineage again once its table, which took its entity along, is created anew', () => {
    const catalog = new Catalog()
      .schema(table('a'), 'x')
      .write(column('a', 'x'), 'status', { removed: false })
      .reads('b', 'a', 'a.x>b.x');
    catalog.delete(column('a', 'x')).delete(table('a'));
    expect(catalog.walk(column('b', 'x'), { direction: 'upstream' }).edges).toEqual([]);
    catalog.schema(table('a'), 'x');
    expect(catalog.walk(column('b', 'x'), { direction: 'upstream' }).edges).toEqual(['a.x>b.x']);
    expect(catalog.impact('a', 'x')).toEqual(['b@1[x]']);
  });

  it('is refused if its schema and its lineage both lack it, and was known before it was dropped', () => {
    const catalog = new Catalog().schema(table('a'), 'email', 'phone').reads('b', 'a', 'a.fax>b.fax');
    const asOf = { sequence: catalog.head };
    catalog.schema(table('a'), 'email');
    const refusal = `${table('a')} has no column "emial". Did you mean "email"?`;
    expect(() => catalog.impact('a', 'emial')).toThrow(refusal);
    expect(() => catalog.walk(column('a', 'emial'), { checksColumn: true })).toThrow(refusal);
    expect(() => catalog.impact('a', 'phone')).toThrow('no column "phone"');
    expect(catalog.impact('a', 'phone', { asOf })).toEqual([]);
    expect(catalog.impact('a', 'fax')).toEqual(['b@1[fax]']);
  });
});

describe('the impact of a column', () => {
  it('leaves out what does not read it, and lists as untraced what states nothing and all below that', () => {
    const catalog = new Catalog()
      .reads('b', 'a', 'a.x>b.x')
      .reads('c', 'a', 'a.y>c.y')
      .reads('d', 'b')
      .reads('e', 'd', 'd.z>e.z')
      .reads('f', 'c');
    expect(catalog.impact('a', 'x')).toEqual(['b@1[x]', 'd@2?b>d', 'e@3?b>d']);
    expect(catalog.impact('a', 'x', { depth: 2 })).toEqual(['b@1[x]', 'd@2?b>d']);
    expect(catalog.impact('e', 'z', { direction: 'upstream' })).toEqual(['d@1[z]', 'b@2?b>d', 'a@3?b>d']);
  });

  it('does not clear an asset whose column lineage is about another input, or takes this one whole', () => {
    const catalog = new Catalog().reads('c', 'ab', 'b.x>c.x').write(table('d'), 'upstreamLineage', {
      ...upstreams('a'),
      fineGrainedLineages: [...links('a.y>d.y'), ...columnLineage([table('a'), column('d', 'all')])],
    });
    expect(catalog.impact('a', 'x')).toEqual(['c@1?a>c', 'd@1?a>d']);
  });

  it('does not clear an asset whose column lineage was too large to index', () => {
    const columns = (name: string) => Array.from({ length: 400 }, (_, at) => column(name, `c${at}`));
    const fineGrainedLineages = [...links('a.y>b.y'), { upstreams: columns('a'), downstreams: columns('b') }];
    const catalog = new Catalog().write(table('b'), 'upstreamLineage', { ...upstreams('a'), fineGrainedLineages });
    expect(catalog.impact('a', 'c1')).toEqual(['b@1']);
    const io = { inputDatasets: [table('a')], outputDatasets: [table('b')], fineGrainedLineages };
    expect(new Catalog().write(job('j'), 'dataJobInputOutput', io).impact('a', 'c1')).toEqual(['j@1?a>j', 'b@2?a>j']);
  });

  it('reaches what reads a struct that holds it, or a field within it', () => {
    const catalog = new Catalog().reads('b', 'a', 'a.address>b.whole').reads('c', 'a', 'a.address.city>c.city');
    expect(catalog.impact('a', 'address')).toEqual(['b@1[whole]', 'c@1[city]']);
    expect(catalog.impact('a', 'address.city')).toEqual(['b@1[whole]', 'c@1[city]']);
    expect(catalog.impact('a', 'address.zip')).toEqual(['b@1[whole]']);
  });

  it('reaches a chart by a field with no name of its own, and the dashboards that hold the chart', () => {
    const catalog = new Catalog()
      .write(CHART, 'chartInfo', { inputs: [{ string: table('a') }] })
      .write(BOARD, 'dashboardInfo', { charts: [CHART] })
      .write('urn:li:dashboard:(looker,app)', 'dashboardInfo', { dashboards: [{ destinationUrn: BOARD }] });
    expect(catalog.impact('a', 'x')).toEqual(['chart@1?a>chart', 'board@2?a>chart', 'app@3?a>chart']);
    catalog.write(CHART, 'inputFields', { fields: [{ schemaFieldUrn: columnUrn(CHART, 'x') }] });
    expect(catalog.impact('a', 'x')[0]).toBe('chart@1?a>chart');
    catalog.write(CHART, 'inputFields', { fields: [{ schemaFieldUrn: column('a', 'x') }] });
    expect(catalog.impact('a', 'x')).toEqual(['chart@1[x]', 'board@2', 'app@3']);
    expect(catalog.impact('a', 'y')).toEqual([]);
  });

  it('counts the job between two columns as an asset, and a query not', () => {
    const catalog = new Catalog().job('j', 'ab', 'cd', 'a.x>c.x', 'b.x>d.x').write(table('e'), 'upstreamLineage', {
      ...upstreams('c'),
      fineGrainedLineages: links('c.x>e.x').map((entry) => ({ ...entry, query: 'urn:li:query:q' })),
    });
    expect(catalog.impact('a', 'x')).toEqual(['j@1', 'c@2[x]', 'e@3[x]']);
    expect(catalog.impact('a', 'y')).toEqual([]);
  });

  it("doubts a job's outputs only where neither it nor they state column lineage", () => {
    const silent = new Catalog().job('j', 'a', 'bc').reads('b', 'a', 'a.x>b.x');
    expect(silent.impact('a', 'y')).toEqual(['j@1?a>j', 'c@2?a>j']);
    expect(new Catalog().job('j', 'a', 'bc', 'a.x>b.x').impact('a', 'x')).toEqual(['j@1', 'b@2[x]', 'c@2?j>c']);
  });

  it('says exactly when the limit cut the list', () => {
    const { index } = new Catalog().reads('b', 'a', 'a.x>b.x').reads('c', 'b').reads('d', 'c');
    for (const columns of [undefined, ['x']]) {
      const cut = (limit: number) => index.impact({ urn: table('a'), direction: 'downstream', columns, limit }, null);
      expect(cut(2)).toMatchObject({ assets: [{ urn: table('b') }, { urn: table('c') }], truncated: true });
      expect(cut(3)).toMatchObject({ assets: { length: 3 }, truncated: false });
    }
  });
});

it('says when a list is empty because nothing is known of the URN', () => {
  const log = new TestLog()
    .write(table('leaf'), 'upstreamLineage', upstreams('root'))
    .write(table('gone'), 'status', {});
  const before = { sequence: log.head };
  const { index } = new TestReplica().follow(log.write(table('alone'), 'status', {}).delete(table('gone')));
  const unknown = (name, rest = {}, scope = null) =>
    index.impact({ urn: table(name), direction: 'upstream', checksColumn: true, ...rest }, scope).unknown;
  expect([unknown('rot'), unknown('gone'), unknown('root', {}, readingTables('root'))]).toEqual([true, true, true]);
  expect([unknown('root'), unknown('alone'), unknown('gone', { asOf: before })]).toEqual(Array(3).fill(undefined));
});

it('counts what reads only columns of an asset as below it, in impact alone', () => {
  const fields = [{ schemaFieldUrn: column('b', 'x') }];
  const catalog = new Catalog()
    .reads('b', '', 'a.x>b.x')
    .job('j', '', '', 'b.x>c.x')
    .write(CHART, 'inputFields', { fields })
    .write(BOARD, 'inputFields', { fields });
  expect(catalog.impact('a')).toEqual(['b@1', 'chart@2', 'board@2', 'j@2', 'c@3']);
  expect(catalog.write(BOARD, 'dashboardInfo', { charts: [CHART] }).impact('b')).toEqual([
    'chart@1',
    'j@1',
    'board@2',
    'c@2',
  ]);
  expect(catalog.reads('a', 's').impact('s', 'x')).toHaveLength(6);
  expect(catalog.walk(table('a'), { merge: true }).edges).toEqual([]);
  expect(
    catalog.index.relationships({ urn: table('b'), direction: 'incoming', start: 0, count: 9 }, null).edges,
  ).toEqual([]);
});

describe('an asset of several names', () => {
  const owned = (name: string) => ({ owners: [{ owner: `urn:li:corpuser:${name}`, type: 'TECHNICAL_OWNER' }] });
  const twins = () =>
    new Catalog()
      .write(dbt('m'), 'upstreamLineage', upstreams('a'))
      .write(dbt('m'), 'siblings', siblings(table('m')))
      .write(dbt('m'), 'ownership', owned('modeller'))
      .write(table('m'), 'ownership', owned('admin'))
      .reads('v', 'm');

  it('is one hop, with the owners of all its names, though no edge joins them', () => {
    const catalog = twins().write('urn:li:corpuser:admin', 'corpUserInfo', {
      active: true,
      displayName: 'Warehouse admin',
    });
    expect(catalog.impact('a')).toEqual(['m@1', 'v@2']);
    expect(catalog.walk(table('a')).nodes).toEqual(['a@0', 'dbt:m@1']);
    expect(catalog.index.impact({ urn: table('a'), direction: 'downstream', displayNames: true }, null)).toMatchObject({
      assets: [{ names: [table('m'), dbt('m')], owners: ['urn:li:corpuser:admin', 'urn:li:corpuser:modeller'] }, {}],
      displayNames: { 'urn:li:corpuser:admin': 'Warehouse admin' },
    });
  });

  it('loses the edges between its names, and keeps a real self-loop', () => {
    const catalog = twins().write(table('m'), 'upstreamLineage', copyOf(dbt('m')));
    expect(catalog.walk(dbt('m'), { merge: true })).toEqual({ nodes: ['m=dbt:m@0', 'v@1'], edges: ['m>v'] });
    expect(catalog.reads('m', 'm').walk(dbt('m'), { merge: true }).edges).toEqual(['m>m', 'm>v']);
  });

  it('is not joined by a name that the caller may not read', () => {
    expect(twins().impact('a', undefined, {}, readingTables('a', 'm', 'v'))).toEqual([]);
  });
});
