import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import { createToken, initAuthFolder } from '#server/auth';
import { Client } from '../../apps/cli/src/client.js';
import { parseAllowances } from '../../apps/cli/src/gate/allow-file.js';
import { gate } from '../../apps/cli/src/gate/gate.js';
import { NameMap } from '../../apps/cli/src/gate/name-map.js';
import { findSources } from '../../apps/cli/src/ingest/sources.js';
import { ownerOf, schemaOf, tagsOf, upstreamOf } from '../support/proposals.js';
import { datasetUrn, mcp, runCli, scratchFolder, startServer } from '../support/server.js';

const ROLES = `roles:
  blind: [{ actions: [WRITE], type: '*', name: '*' }]
  limited: [{ actions: [READ, WRITE], type: dataset, name: '*,shop.*' }]
`;
const folder = scratchFolder();
const tokens: Record<string, string> = {};
let server;

// raw > clean > report > board, by column. export reads audit, without column lineage.
const [RAW, CLEAN, REPORT] = ['raw', 'clean', 'report'].map((name) => datasetUrn(`shop.prod.${name}`));
const [AUDIT, EXPORT] = [datasetUrn('legal.audit'), datasetUrn('legal.export')];
const BOARD = 'urn:li:dashboard:(looker,board)';
const [SOURCE, MODEL, TABLE, VIEW] = [
  datasetUrn('lake.in.events', 'dbt'),
  datasetUrn('lake.out.visits', 'dbt'),
  datasetUrn('lake.out.visits'),
  datasetUrn('lake.bi.view'),
];
const EVENTS = datasetUrn('lake.in.events');
const COLUMNS = { id: 'int', email: 'text', amount: 'int' };

const without = (...names) => Object.fromEntries(Object.entries(COLUMNS).filter(([name]) => !names.includes(name)));
const copyOf = (urn, dataset) => mcp(urn, 'upstreamLineage', { upstreams: [{ dataset, type: 'COPY' }] });
const softDelete = (urn) => mcp(urn, 'status', { removed: true });
const boardOf = (...datasets) => {
  const stamp = { time: 0, actor: 'urn:li:corpuser:mei' };
  const lastModified = { created: stamp, lastModified: stamp };
  return mcp(BOARD, 'dashboardInfo', { title: 'Board', description: '', datasets, lastModified });
};
const shop = [
  schemaOf(RAW, COLUMNS),
  schemaOf(CLEAN, COLUMNS),
  upstreamOf(CLEAN, RAW, 'id', 'email', 'amount'),
  schemaOf(REPORT, without('email')),
  upstreamOf(REPORT, CLEAN, 'id', 'amount'),
];
const dbtSource = [schemaOf(SOURCE, COLUMNS), copyOf(SOURCE, EVENTS)];
const dbtModel = [schemaOf(MODEL, COLUMNS), upstreamOf(MODEL, SOURCE), copyOf(TABLE, MODEL)];

async function ingest(pipelineName, ...proposals) {
  const body = proposals.map((each) => ({ ...each, systemMetadata: { runId: 'nightly', pipelineName } }));
  const reply = await server.post('/api/v1/proposals', body, { authorization: `Bearer ${tokens.admin}` });
  expect(reply).toMatchObject({ status: 200 });
}

function fileOf(content, name = 'change.json') {
  writeFileSync(join(folder, name), typeof content === 'string' ? content : JSON.stringify(content));
  return join(folder, name);
}

async function judge(proposals, { map = [], pipeline = undefined, allow = '', as = 'admin' } = {}) {
  const report = await gate(new Client({ server: server.url, token: tokens[as] }), async () => ({
    sources: await findSources([fileOf(proposals)]),
    map: new NameMap(map),
    pipeline,
    allowances: parseAllowances(allow, 'allow.yml'),
  }));
  const short = (urn) => /(\w+)(,PROD)?\)$/.exec(urn)?.[1];
  const breaks = report.breaks.map(({ status, kind, urn, column = '*', affected }) =>
    [status, kind, `${short(urn)}.${column}`, ...affected.map((asset) => `> ${short(asset.urn)}`)].join(' '),
  );
  const [doubts, warnings] = [report.doubts, report.warnings].map((remarks) =>
    remarks.map(({ message, details }) => `${message}: ${details.join()}`),
  );
  return { ...report, breaks, doubts, warnings };
}

beforeAll(async () => {
  initAuthFolder(folder);
  const authFile = join(folder, 'auth.yml');
  writeFileSync(authFile, readFileSync(authFile, 'utf8').replace('roles:\n', ROLES));
  for (const role of ['admin', 'reader', 'limited', 'blind']) tokens[role] = createToken(authFile, role, [role]);
  server = await startServer(['serve', '--auth', authFile]);
  await ingest('shop', ...shop);
  await ingest('looker', boardOf(REPORT), ownerOf(BOARD, 'mei'));
  await ingest('legal', schemaOf(AUDIT, { n: 'int' }), schemaOf(EXPORT, { n: 'int' }), upstreamOf(EXPORT, AUDIT));
  await ingest('lake', schemaOf(EVENTS, COLUMNS), schemaOf(TABLE, COLUMNS), upstreamOf(VIEW, TABLE, 'email'));
  await ingest('lake', schemaOf(datasetUrn('lake.bi.feed'), COLUMNS), upstreamOf(datasetUrn('lake.bi.feed'), EVENTS));
  await ingest('dbt', ...dbtSource, ...dbtModel);
});

afterAll(async () => {
  await server.stop();
  rmSync(folder, { recursive: true });
});

describe('what is outside the change', () => {
  const dropAmount = schemaOf(CLEAN, without('amount'));
  const reachesBoard = 'blocking columnDropped clean.amount > report > board';
  const reportFromId = upstreamOf(REPORT, CLEAN, 'id');
  reportFromId.aspect.json.fineGrainedLineages.push({
    ...reportFromId.aspect.json.fineGrainedLineages[0],
    downstreams: [`urn:li:schemaField:(${REPORT},amount)`],
  });

  it.each([
    ['nothing changes', shop, 'pass', []],
    ['a column is added', [schemaOf(RAW, { ...COLUMNS, more: 'int' })], 'pass', []],
    ['nothing reads a column', [schemaOf(CLEAN, without('email'))], 'pass', ['contained columnDropped clean.email']],
    ['a column is dropped and put back', [dropAmount, schemaOf(CLEAN, COLUMNS)], 'pass', []],
    ['a reader is not in the files', [dropAmount], 'fail', [reachesBoard]],
    ['a reader is only tagged', [dropAmount, tagsOf(REPORT, 'gold')], 'fail', [reachesBoard]],
    ['a reader in the files still reads the column', [...shop, dropAmount], 'fail', [reachesBoard]],
    [
      'a reader is made of another column',
      [...shop, dropAmount, reportFromId],
      'pass',
      ['contained columnDropped clean.amount'],
    ],
    [
      'a reader drops its copy too',
      [schemaOf(RAW, without('email')), schemaOf(CLEAN, without('email'))],
      'pass',
      ['contained columnDropped raw.email', 'contained columnDropped clean.email'],
    ],
    [
      'a reader passes the drop on to a dashboard',
      [dropAmount, schemaOf(REPORT, { id: 'int' })],
      'fail',
      ['contained columnDropped clean.amount', 'blocking columnDropped report.amount > board'],
    ],
    [
      'a dashboard in the files still reads the table',
      [schemaOf(REPORT, { id: 'int' }), boardOf(REPORT)],
      'fail',
      ['blocking columnDropped report.amount > board'],
    ],
    [
      'a dashboard moves off a removed table',
      [softDelete(REPORT), boardOf(CLEAN)],
      'pass',
      ['contained entityRemoved report.*'],
    ],
    [
      'a table is deleted for good',
      [{ entityUrn: REPORT, entityType: 'dataset', changeType: 'DELETE' }],
      'fail',
      ['blocking entityRemoved report.* > board'],
    ],
    [
      'a column is retyped alone',
      [schemaOf(RAW, { ...COLUMNS, email: 'json' })],
      'fail',
      ['blocking columnRetyped raw.email > clean'],
    ],
    [
      'a column is retyped and its reader restated',
      [...shop, schemaOf(RAW, { ...COLUMNS, email: 'json' })],
      'pass',
      ['contained columnRetyped raw.email'],
    ],
    ['a reader has no column lineage', [schemaOf(AUDIT, {})], 'fail', ['blocking columnDropped audit.n > export']],
    [
      'a column loses its lineage',
      [upstreamOf(CLEAN, RAW, 'id')],
      'fail',
      ['contained lineageLost clean.email', 'blocking lineageLost clean.amount > report > board'],
    ],
    [
      'a model and its table drop the same column',
      [schemaOf(MODEL, without('email')), schemaOf(TABLE, without('email'))],
      'fail',
      ['blocking columnDropped visits.email > view'],
    ],
  ])('when %s', async (_case, proposals, verdict, breaks) => {
    expect(await judge(proposals)).toMatchObject({ verdict, breaks, doubts: [], warnings: [] });
  });

  it('tells apart two columns of one table that differ only in case', async () => {
    const [table, view] = [datasetUrn('cased.table'), datasetUrn('cased.view')];
    await ingest('cased', schemaOf(table, { x: 'int', X: 'int' }), upstreamOf(view, table, 'X'));
    expect((await judge([schemaOf(table, { y: 'int' })])).breaks).toEqual([
      'contained columnDropped table.x',
      'blocking columnDropped table.X > view',
    ]);
  });

  it('keeps a reader whose input is also in an aspect that the files leave out', async () => {
    const [table, chart] = [datasetUrn('charted.table'), 'urn:li:chart:(looker,chart)'];
    const { lastModified } = boardOf().aspect.json;
    const info = (...inputs) => mcp(chart, 'chartInfo', { title: 'Chart', description: '', inputs, lastModified });
    const fields = (...columns) =>
      mcp(chart, 'inputFields', {
        fields: columns.map((column) => ({ schemaFieldUrn: `urn:li:schemaField:(${table},${column})` })),
      });
    await ingest('charted', schemaOf(table, COLUMNS), info({ string: table }), fields('email'));
    const drop = schemaOf(table, without('email'));
    const verdicts = [];
    for (const proposals of [
      [softDelete(table), fields()],
      [drop, info()],
      [softDelete(table), fields(), info()],
      [drop, fields('id')],
    ])
      verdicts.push((await judge(proposals)).verdict);
    expect(verdicts).toEqual(['fail', 'fail', 'pass', 'pass']);
  });

  it('follows a removed table through a job that goes with it, to an output that stays', async () => {
    const [input, output] = ['input', 'output'].map((name) => datasetUrn(`piped.${name}`));
    const job = 'urn:li:dataJob:(urn:li:dataFlow:(airflow,piped,prod),copy)';
    const edges = mcp(job, 'dataJobInputOutput', { inputDatasets: [input], outputDatasets: [output] });
    await ingest('piped', schemaOf(input, COLUMNS), schemaOf(output, COLUMNS), edges);
    expect((await judge([input, job].map(softDelete))).verdict).toBe('fail');
    expect((await judge([input, job, output].map(softDelete))).verdict).toBe('pass');
  });

  it('compares a model that is new to the catalog with the table that it builds', async () => {
    const model = datasetUrn('shop.prod.clean', 'dbt');
    const customProperties = { manifest_adapter: 'postgres', materialization: 'table' };
    const proposals = [schemaOf(model, without('amount')), mcp(model, 'datasetProperties', { customProperties })];
    expect((await judge(proposals)).breaks).toEqual([reachesBoard]);
  });

  it('judges files as a whole when they are past the limit of a request', async () => {
    const filler = Array.from({ length: 10_000 }, () => tagsOf(CLEAN, 'gold'));
    const patch = mcp(CLEAN, 'status', [{ op: 'add', path: '/removed', value: false }], { changeType: 'PATCH' });
    const proposals = [softDelete(CLEAN), schemaOf(RAW, {}), ...filler, patch, schemaOf(RAW, COLUMNS), dropAmount];
    expect(await judge(proposals)).toMatchObject({ breaks: [reachesBoard], doubts: [] });
  });

  it('clears a reader that is adapted in another request', async () => {
    const large = mcp(datasetUrn('large'), 'viewProperties', {
      materialized: false,
      viewLanguage: 'SQL',
      viewLogic: 'x'.repeat(9 * 2 ** 20),
    });
    const report = await judge([dropAmount, large, schemaOf(REPORT, without('email')), reportFromId]);
    expect(report).toMatchObject({ verdict: 'pass', breaks: ['contained columnDropped clean.amount'] });
  });
});

describe('--pipeline', () => {
  it.each([
    ['shop', shop, []],
    ['shop', shop.slice(0, 3), ['blocking entityRemoved report.* > board']],
    ['shop', shop.slice(1), ['blocking entityRemoved raw.* > clean > report > board']],
    ['dbt', dbtSource, ['blocking entityRemoved visits.* > view']],
    ['dbt', dbtModel, []],
  ])('takes what %s has stated and the files lack as removed, case %#', async (pipeline, proposals, breaks) => {
    expect(await judge(proposals, { pipeline })).toMatchObject({ breaks, doubts: [], warnings: [] });
  });

  it('does not count again a model that was removed earlier, nor miss one that a person edited', async () => {
    const [old, oldTable, kept] = [datasetUrn('x.old', 'dbt'), datasetUrn('x.old'), datasetUrn('x.kept', 'dbt')];
    const edited = datasetUrn('x.edited', 'dbt');
    await ingest('lake', schemaOf(oldTable, COLUMNS), tagsOf(edited, 'a'));
    await ingest('x', schemaOf(old, COLUMNS), copyOf(oldTable, old), softDelete(old), schemaOf(kept, COLUMNS));
    await ingest('x', tagsOf(edited, 'b'));
    const headers = { authorization: `Bearer ${tokens.admin}` };
    await server.post('/api/v1/proposals?edit=true', [tagsOf(edited, 'b', 'c')], headers);
    expect((await judge([schemaOf(kept, COLUMNS)], { pipeline: 'x' })).breaks).toEqual([
      'contained entityRemoved edited.*',
    ]);
  });

  it('cannot tell for a pipeline that stated nothing, and names the one that did', async () => {
    expect(await judge(shop, { pipeline: 'nightly' })).toMatchObject({
      verdict: 'unknown',
      doubts: [expect.stringContaining(`no asset from "nightly". The files' entities come from "shop".`)],
    });
  });

  it('says that an empty name is empty, as an unset variable gives', async () => {
    expect((await judge(shop, { pipeline: '' })).doubts).toEqual(['The gate stopped: --pipeline: the name is empty']);
  });

  it('warns of known datasets that are not from the pipeline', async () => {
    const { warnings } = await judge([...shop, schemaOf(AUDIT, { n: 'int' })], { pipeline: 'shop' });
    expect(warnings).toEqual([expect.stringMatching(/^Another source last changed.*legal\.audit/)]);
  });

  it('lists its entities page by page', async () => {
    const client = new Client({ server: server.url, token: tokens.admin });
    const urns = [];
    let cursor;
    do {
      const page = await client.call('GET /api/v1/pipelines/:name/entities', { name: 'shop', limit: 2, cursor });
      urns.push(...page.entities.map(({ urn }) => urn));
      cursor = page.cursor;
    } while (cursor);
    expect(urns).toEqual([CLEAN, RAW, REPORT]);
  });
});

describe('--map', () => {
  const inCi = (proposals) => JSON.stringify(proposals).replaceAll('shop.prod', 'shop.pr_7').replaceAll('PROD', 'DEV');
  const renamed = inCi([...shop, schemaOf(REPORT, { id: 'int' })]);

  it('is suggested for new datasets that match known ones, and then finds the break', async () => {
    const { suggestedMaps, breaks } = await judge(renamed);
    expect([suggestedMaps, breaks]).toEqual([['pr_7=prod', 'DEV=PROD'], []]);
    expect(await judge(renamed, { map: suggestedMaps, pipeline: 'shop' })).toMatchObject({
      breaks: ['blocking columnDropped report.amount > board'],
      warnings: [],
    });
  });

  it('is not suggested for datasets that are simply new', async () => {
    const added = ['shop.next.a', 'shop.next.b', 'shop.other.raw'].map((name) => schemaOf(datasetUrn(name), COLUMNS));
    expect(await judge([...shop, ...added])).toMatchObject({ verdict: 'pass', warnings: [] });
  });
});

describe('--allow', () => {
  it('accepts the named break only, and points out an entry that fits none', async () => {
    const allow = '- { asset: shop.prod.clean, column: amount }\n- { asset: shop.prod.clean }';
    expect(await judge([schemaOf(CLEAN, without('amount'))], { allow })).toMatchObject({
      verdict: 'pass',
      warnings: ['An entry of the allow file fits no break: allow.yml:2: shop.prod.clean'],
    });
    expect((await judge([schemaOf(CLEAN, { email: 'text' })], { allow })).breaks).toEqual([
      'blocking columnDropped clean.id > report > board',
      'allowed columnDropped clean.amount > report > board',
    ]);
  });
});

describe('when it cannot tell', () => {
  const drop = schemaOf(CLEAN, without('email'));

  it.each([
    [
      'a schema is rejected',
      [mcp(CLEAN, 'schemaMetadata', { fields: 3 })],
      'admin',
      /rejected: .*change.json:1: schemaM/,
    ],
    ['its name is mistyped', [{ ...drop, aspectName: 'schemaMetdata' }], 'admin', /may be breaking was rejected/],
    ['a file is cut off', JSON.stringify(shop).slice(0, -20), 'admin', /stopped: .*change.json:1/],
    ['the files are empty', [], 'admin', /hold no proposal/],
    ['the caller may not write', [drop], 'reader', /rejected: .*WRITE/],
    ['the caller may not read', [drop], 'blind', /without READ/],
    ['the caller has no token', [drop], 'nobody', /CADASTRE_TOKEN/],
  ])('because %s', async (_case, proposals, as, why) => {
    expect(await judge(proposals, { as })).toMatchObject({ verdict: 'unknown', doubts: [expect.stringMatching(why)] });
  });

  it('because a partial build left out a model, whose guessed columns are no breaks', async () => {
    const model = datasetUrn('partial.model', 'dbt');
    const node = (rest) => mcp(model, 'datasetProperties', { customProperties: { dbt_unique_id: 'model.m', ...rest } });
    await ingest('partial', node({ catalog_type: 'VIEW' }), schemaOf(model, COLUMNS));
    expect(await judge([node({}), schemaOf(model, { id: '' })])).toMatchObject({
      verdict: 'unknown',
      breaks: [],
      doubts: [expect.stringMatching(/not in catalog.json.*partial.model/)],
    });
  });

  it('only warns of a rejection that cannot hide a break, and of a caller who sees a part', async () => {
    expect(await judge([drop, mcp(CLEAN, 'globalTags', { tags: 3 })], { as: 'limited' })).toMatchObject({
      verdict: 'pass',
      warnings: [expect.stringMatching(/cannot be breaking was rejected/), expect.stringMatching(/may not read/)],
    });
  });
});

describe('the command', () => {
  const run = (...args) => runCli(['gate', '--server', server.url, '--token', tokens.admin, ...args]);

  it('exits 1 with a comment whose line for the allow file makes it exit 0, and stores nothing', async () => {
    const head = async () =>
      (await server.get('/sync/head', { authorization: `Bearer ${tokens.admin}` })).body.sequence;
    const [before, file] = [await head(), fileOf([schemaOf(REPORT, { id: 'int' })])];
    const failed = await run(file, '--format', 'markdown');
    expect(failed).toMatchObject({
      code: 1,
      stderr: 'Failed: 1 breaking change reaches 1 asset outside this change\n',
    });
    expect(failed.stdout).toMatch(/- `Board` \(`looker dashboard`\).*owned by `mei`/);

    const allowed = await run(file, '--allow', fileOf(/allow file: `(.*)`/.exec(failed.stdout)[1], 'allow.yml'));
    expect(allowed).toMatchObject({ code: 0, stdout: expect.stringContaining('Passed: 1 breaking change is allowed') });
    expect([before > 0, await head()]).toEqual([true, before]);
  });
});
