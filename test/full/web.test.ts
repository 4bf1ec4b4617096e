import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, describe, expect, it } from '@jest/globals';
import type { Browser, Page } from 'playwright-core';
import { createToken } from '#auth';
import { launchBrowser, see, seeNo, seriousFindings, startVisit, type Visit } from '../support/browser.js';
import { schemaOf, tagsOf, upstreamOf } from '../support/proposals.js';
import { datasetUrn, eventually, mcp, ROOT, scratchFolder, startServer } from '../support/server.js';

const warehouse = (name: string) => datasetUrn(`warehouse.${name}`, 'snowflake');
const ORDERS = warehouse('core.fct_orders');
const profile = (urn: string, rest = {}) => `/ui/entity?${new URLSearchParams({ urn, ...rest })}`;

const folder = scratchFolder();
const authFile = join(folder, 'auth.yml');
const tokens = {
  ana: createToken(authFile, 'ana', ['admin']),
  ben: createToken(authFile, 'ben', ['admin']),
  reader: createToken(authFile, 'rita', ['reader']),
};
const asBen = { authorization: `Bearer ${tokens.ben}` };

let server: Awaited<ReturnType<typeof startServer>>;
let browser: Browser;
let ana: Visit;
let page: Page;

beforeAll(async () => {
  server = await startServer(['serve', '--demo', '--models', 'examples/models', '--auth', authFile], {
    env: { CADASTRE_TOKEN: tokens.ben },
  });
  browser = await launchBrowser();
  ana = await startVisit(browser, server.url, tokens.ana);
  page = ana.page;
});

afterEach(() => expect(ana.problems.splice(0)).toEqual([]));

afterAll(async () => {
  await browser?.close();
  await server?.stop();
  rmSync(folder, { recursive: true });
});

/** Somebody else's write, which the page knows nothing of. */
async function write(...proposals: object[]) {
  const { status, body } = await server.post('/api/v1/proposals', proposals, asBen);
  expect(status).toBe(200);
  return body.sequence;
}

async function stored(urn: string, aspect: string) {
  return (await server.get(`/api/v1/entities/${encodeURIComponent(urn)}`, asBen)).body.aspects[aspect]?.value;
}

const link = (name: string) => page.getByRole('link', { name, exact: true });
const button = (name: string) => page.getByRole('button', { name, exact: true });
const heading = (name: string | RegExp) => page.getByRole('heading', { name, exact: true });
const tab = (name: string) => page.getByRole('navigation', { name: 'Sections' }).getByRole('link', { name });
const node = (name: string) => page.locator('.graph').getByRole('link', { name, exact: true });
const expectAccessible = async (on = page) => expect(await seriousFindings(on)).toEqual([]);

describe('finding things', () => {
  it('loads the home page with at most 250 kB of scripts, and shows a change as it is made', async () => {
    await page.goto('/');
    await see(page.getByRole('link', { name: /^Dashboards\s*3$/ }));
    await write(mcp('urn:li:tag:pii', 'tagProperties', { name: 'pii', description: 'Personal.' }));
    await see(page.getByRole('region', { name: 'Latest changes' }).getByText('Personal.'));
    await expectAccessible();

    const scripts = await page.evaluate(() =>
      performance
        .getEntriesByType('resource')
        .map((entry) => entry.toJSON())
        .filter(({ name }) => name.endsWith('.js')),
    );
    const bytes = scripts.reduce((sum, { encodedBodySize }) => sum + encodedBodySize, 0);
    expect(bytes).toBeGreaterThan(50_000);
    expect(bytes).toBeLessThanOrEqual(250_000);
    expect(scripts.filter(({ name }) => /lineage|stats/.test(name))).toEqual([]);
  });

  it('searches, narrows and opens a result with the keyboard', async () => {
    await page.goto('/ui/search');
    await see(heading(/results$/));
    await page.keyboard.press('/');
    await page.keyboard.type('customer orders');
    await page.keyboard.press('Enter');
    await see(page.locator('mark', { hasText: 'customer' }));
    await page.getByRole('checkbox', { name: /^pii/ }).check();
    await see(page.getByRole('checkbox', { name: /^tier-1/ }));
    await page.reload();
    await see(page.getByRole('checkbox', { name: /^pii/, checked: true }));
    await expectAccessible();
    await page.keyboard.press('ArrowDown');
    await page.keyboard.press('Enter');
    await tab('Definition').click();
    await see(heading('customer_orders'));
    await see(page.getByText('left join warehouse.core.fct_orders'));
  });

  it('suggests names while typing, and shows a profile with its charts', async () => {
    await page.goto('/');
    await page.getByRole('combobox').fill('fct_ord');
    await see(page.getByRole('option', { name: /core\.fct_orders/ }));
    await page.keyboard.press('ArrowDown');
    await page.keyboard.press('Enter');
    await see(page.locator('strong', { hasText: 'Use this table for any revenue figure.' }));
    await see(page.getByRole('row', { name: /net_revenue NUMBER\(14,2\)/ }));
    await see(link('Mei Tanaka'));
    await expectAccessible();
    await tab('Stats').click();
    await see(page.getByRole('img', { name: /^Rows from/ }));
    await see(page.getByRole('img', { name: /^Queries from/ }));
    await tab('Assertions').click();
    await see(page.getByRole('img', { name: '13 of the last 15 runs passed' }));
    await expectAccessible();
  });

  it("leads from a dataset to its assertions' results and its queries", async () => {
    await page.goto(profile(ORDERS, { tab: 'assertions' }));
    await link('net_revenue ≥ 0').click();
    await see(heading('15 results, newest first'));
    await see(page.getByText('Unexpected: 3'));
    await expectAccessible();
    await link('fct_orders').click();
    await tab('Queries').click();
    await see(heading('2 queries'));
    await link('Refund rate by week').click();
    await see(page.locator('.sql-keyword', { hasText: 'select' }));
    await expectAccessible();
  });

  it("lists a job's runs, newest first, with how each ended", async () => {
    await page.goto(profile('urn:li:dataJob:(urn:li:dataFlow:(airflow,build_models,prod),build_fct_orders)'));
    await tab('Job runs').click();
    await eventually(async () =>
      expect(await page.locator('.outcome').allInnerTexts()).toEqual(['Succeeded', 'Succeeded', 'Failed', 'Succeeded']),
    );
    await see(page.getByText('48 seconds'));
    await expectAccessible();
  });

  it('browses by platform, container, domain and glossary', async () => {
    await page.goto('/ui/browse');
    for (const name of [/^Snowflake/, /^warehouse/, /^core/]) await page.getByRole('link', { name }).click();
    await see(link('dim_products'));
    await link('Domains').click();
    await link('Supply Chain').click();
    await see(link('stock_cover'));
    await link('Glossary').click();
    await link('Lifetime Value').click();
    await see(link('customer_orders'));
    await expectAccessible();
  });

  it('draws the custom entity of examples/models from its schema, and its reference page', async () => {
    await write(...JSON.parse(readFileSync(join(ROOT, 'examples/models/data-quality/proposals.json'), 'utf8')));
    await page.goto('/ui/search?type=qualityRule');
    await link('Every customer has a country').click();
    await see(page.getByText('country IS NOT NULL'));
    await see(page.getByText('Completeness', { exact: true }));
    await expectAccessible();
    await link('customers').click();
    await tab('Aspects').click();
    await see(page.getByRole('button', { name: /^Data quality/, expanded: true }));
    await see(page.getByText('42.5'));
    await link('Model').click();
    await page.getByRole('link', { name: /^qualityRule/ }).click();
    await page.getByRole('button', { name: /^qualityRuleInfo/ }).click();
    await see(page.getByText('Checks → dataset'));
    await expectAccessible();
  });

  it('keeps a schema of 5,000 columns out of the document until they are scrolled to or found', async () => {
    const urn = datasetUrn('wide');
    await write(schemaOf(urn, Object.fromEntries(Array.from({ length: 5000 }, (_, at) => [`c${at}`, 'int']))));
    await page.goto(profile(urn));
    await see(button('c0'));
    expect(await page.getByRole('row').count()).toBeLessThan(100);
    await page.keyboard.press('End');
    await see(button('c4999'));
    await page.getByLabel('Find a column').fill('c2500');
    await see(heading('1 of 5,000 columns'));
    await see(button('c2500'));
  });

  it('lists rejections with their reasons', async () => {
    const proposal = {
      ...mcp(datasetUrn('absent'), 'status', {}),
      changeType: 'UPDATE',
      aspect: { value: '{"removed":true}', contentType: 'application/json' },
    };
    await server.post('/aspects?action=ingestProposalBatch', { proposals: [proposal], async: 'true' }, asBen);
    const [{ reason }] = (await server.get('/api/v1/rejections', asBen)).body.rejections;
    await page.goto('/ui/rejections');
    await see(page.getByText(reason));
    await expectAccessible();
  });
});

describe('lineage', () => {
  it('is laid out left to right, expands, and leads on to a neighbour and its columns', async () => {
    await page.goto(profile(ORDERS, { tab: 'lineage', depth: 1 }));
    const left = async (name: string) => (await node(name).boundingBox())?.x ?? NaN;
    await button('Expand downstream of warehouse.reporting.daily_revenue').click();
    await see(node('Revenue by Day'));
    await page.reload();
    await eventually(async () => {
      expect(await left('payments')).toBeLessThan(await left('fct_orders'));
      expect(await left('daily_revenue')).toBeLessThan(await left('Revenue by Day'));
    });
    await expectAccessible();
    await node('daily_revenue').click();
    await see(heading('daily_revenue'));
    await page.getByLabel('Column', { exact: true }).selectOption('average_order_value');
    await see(node('tax_amount'));
    await seeNo(node('order_date'));
  });

  it('stays small around a hub of 1,000, and exports all of them as harmless CSV', async () => {
    const hub = datasetUrn('hub');
    const readers = Array.from({ length: 999 }, (_, at) => upstreamOf(datasetUrn(`reader_${at}`), hub));
    await write(tagsOf(hub), upstreamOf(datasetUrn('=cmd'), hub), ...readers);
    await page.goto(profile(hub, { tab: 'lineage' }));
    await button('992 more downstream').click();
    await page.getByLabel('Find a neighbour').fill('reader_777');
    await see(node('reader_777'));
    await button('Impact').click();
    await see(heading('1,000 entities downstream'));
    const [download] = await Promise.all([page.waitForEvent('download'), button('Export CSV').click()]);
    const lines = readFileSync(await download.path(), 'utf8')
      .trimEnd()
      .split('\n');
    expect(lines).toHaveLength(1001);
    expect(lines).toContain(`1,'=cmd,,dataset,PostgreSQL,,"${datasetUrn('=cmd')}"`);
  });
});

describe('editing', () => {
  async function pick(opener: string, text: string, option: string | RegExp, within = page.locator('body')) {
    await within.getByRole('button', { name: opener }).click();
    await within.getByRole('combobox', { name: /^Find/ }).fill(text);
    await within.getByRole('option', { name: option }).click();
  }

  it("edits a description, tags, terms and owners, and keeps somebody else's edit made meanwhile", async () => {
    const urn = datasetUrn('edited');
    await write(tagsOf(urn, 'legacy'));
    await page.goto(profile(urn));
    await see(link('legacy'));
    await write(tagsOf(urn, 'legacy', 'streaming'));
    await pick('Add tag', 'cert', 'certified');
    await see(link('streaming'));
    await button('Remove legacy').click();
    await seeNo(link('legacy'));
    await pick('Add tag', 'a/b, c', /^Create/);
    await see(link('a/b, c'));
    expect((await stored(urn, 'globalTags')).tags.map(({ tag }) => tag)).toEqual(
      ['streaming', 'certified', 'a/b%2C c'].map((name) => `urn:li:tag:${name}`),
    );

    await pick('Add term', 'Net Rev', 'Net Revenue');
    await see(link('Net Revenue'));
    await pick('Add owner', 'Priya', 'Priya Nair');
    await see(link('Priya Nair'));
    await button('Edit description').click();
    await page.getByLabel('Description').fill('Now *documented*.');
    await expectAccessible();
    await button('Save').click();
    await see(page.locator('em', { hasText: 'documented' }));
    expect(await stored(urn, 'editableDatasetProperties')).toMatchObject({ description: 'Now *documented*.' });
  });

  it('shows a description that somebody saved meanwhile before it replaces it', async () => {
    const urn = datasetUrn('contested');
    await write(tagsOf(urn));
    await page.goto(profile(urn));
    await button('Edit description').click();
    await page.getByLabel('Description').fill('Mine.');
    await write(mcp(urn, 'editableDatasetProperties', { description: 'Theirs.' }));
    await button('Save').click();
    await see(page.getByRole('alert', { name: 'Conflict' }).getByText('Theirs.'));
    expect((await stored(urn, 'editableDatasetProperties')).description).toBe('Theirs.');
    await expectAccessible();
    await button('Replace with mine').click();
    await see(button('Edit description'));
    expect((await stored(urn, 'editableDatasetProperties')).description).toBe('Mine.');
  });

  it('edits a column', async () => {
    const urn = datasetUrn('columns');
    await write(schemaOf(urn, { 'a/b~c': 'text' }));
    await page.goto(profile(urn));
    await button('a/b~c').click();
    const dialog = page.getByRole('dialog');
    await pick('Add term', 'Email', 'Email Address', dialog);
    await see(dialog.getByRole('link', { name: 'Email Address' }));
    await dialog.getByLabel('Edit description').click();
    await dialog.getByLabel('Description').fill('Odd.');
    await button('Save').click();
    await see(dialog.getByLabel('Edit description'));
    await expectAccessible();
    await page.keyboard.press('Escape');
    await see(page.getByRole('row', { name: 'a/b~c text Odd. Email Address' }));
  });

  describe('a Druid table', () => {
    const path = (name: string) => `/druid/coordinator/v1/catalog/schemas/druid/tables/${name}`;
    const specOf = async (name: string) => (await server.get(path(name), asBen)).body;

    async function setProperty(name: string, value: string) {
      await page.getByLabel('Property name').fill(name);
      await page.getByLabel('Property value').fill(value);
      await button('Set property').click();
    }

    it('adds, moves, hides, unhides and drops columns, and replaces a list', async () => {
      await page.goto(profile('urn:li:druidTable:(druid,live_orders)'));
      await page.getByLabel('Column name').fill('country');
      await button('Add column').click();
      for (const name of ['Move country up', 'Unhide customer_id', 'Hide status', 'Drop order_id', 'Drop column'])
        await button(name).click();
      await seeNo(page.getByRole('cell', { name: 'order_id', exact: true }));
      await setProperty('clusterKeys', '[{"column":"country"}]');
      await see(page.getByRole('cell', { name: '[{"column":"country"}]' }));
      const { columns, properties } = await specOf('live_orders');
      expect(columns.map(({ name }) => name)).toEqual(['__time', 'customer_id', 'status', 'country', 'gross_amount']);
      expect(properties).toMatchObject({
        hiddenColumns: ['status'],
        clusterKeys: [{ column: 'country' }],
        segmentGranularity: 'P1D',
      });
    });

    it('shows the other change on a conflict, and writes only when told to', async () => {
      await page.goto(profile('urn:li:druidTable:(druid,live_page_views)'));
      await see(page.getByRole('cell', { name: 'PT1H' }));
      const theirs = { type: 'updateProperties', properties: { segmentGranularity: 'P7D', sealed: true } };
      await server.post(`${path('live_page_views')}/edit`, theirs, asBen);
      await setProperty('segmentGranularity', 'PT6H');
      const conflict = page.getByRole('alert', { name: 'Conflict' });
      await see(conflict.getByText(/segmentGranularity.*PT1H.*P7D/));
      await see(conflict.getByText('ben', { exact: true }));
      expect((await specOf('live_page_views')).properties.segmentGranularity).toBe('P7D');
      await expectAccessible();
      await button('Apply mine on top').click();
      await see(page.getByRole('cell', { name: 'PT6H' }));
      expect((await specOf('live_page_views')).properties).toMatchObject({ segmentGranularity: 'PT6H', sealed: true });
    });

    it('shows a change that lands while its own edit is on the way', async () => {
      await server.post(path('raced'), { type: 'datasource', columns: [{ name: 'a' }] }, asBen);
      await page.goto(profile('urn:li:druidTable:(druid,raced)'));
      const theirs = { type: 'updateColumns', columns: [{ name: 'a', dataType: 'BIGINT' }] };
      await page.route(
        /raced\/edit/,
        (route) => server.post(`${path('raced')}/edit`, theirs, asBen).then(() => route.continue()),
        { times: 1 },
      );
      await button('Drop a').click();
      await button('Drop column').click();
      await see(page.getByRole('alert', { name: 'Conflict' }).getByText('BIGINT'));
      await button('Discard mine').click();
      expect((await specOf('raced')).columns).toEqual(theirs.columns);
      expect(ana.problems.splice(0)).toEqual([expect.stringContaining('404')]);

      await button('Edit description').click();
      await page.getByLabel('Description').fill('Raced.');
      await button('Save').click();
      await see(button('Edit description'));
      expect((await specOf('raced')).properties).toEqual({ description: 'Raced.' });
    });
  });
});

describe('the past', () => {
  it('shows history as sentences, and a profile and its lineage as they were', async () => {
    await page.goto(profile(warehouse('core.dim_customers'), { tab: 'history' }));
    await see(page.getByRole('listitem').filter({ hasText: 'column phone dropped Breaking' }));
    await expectAccessible();
    await link('View as it was').last().click();
    await see(button('phone'));
    expect(await button('Add tag').isDisabled()).toBe(true);
    await expectAccessible();
    await button('Back to now').click();
    await seeNo(button('phone'));

    await page.goto(profile(ORDERS, { tab: 'lineage' }));
    await see(node('coupon_performance'));
    await button('Time travel').click();
    await button('Earlier change').click();
    await button('Earlier change').click();
    await seeNo(node('coupon_performance'));
    await see(node('daily_revenue'));
    await page.getByLabel('Go to a time').fill('2001-01-01T00:00');
    await see(page.getByText('It did not exist at that time'));
  });

  it('previews a rollback, with what it leaves alone, and then does it', async () => {
    const [kept, undone] = [datasetUrn('kept'), datasetUrn('undone')];
    await write(tagsOf(kept, 'pii'), tagsOf(undone, 'pii'));
    await write(
      ...[kept, undone].map((urn) => ({ ...tagsOf(urn, 'legacy'), systemMetadata: { runId: 'bad/run 100%' } })),
    );
    await write(tagsOf(kept, 'certified'));
    await page.goto('/ui/runs');
    await link('bad/run 100%').click();
    await button('Preview rollback').click();
    const dialog = page.getByRole('dialog');
    await see(dialog.getByText('tag pii added'));
    await see(dialog.getByText('edited later by ben'));
    expect(await stored(undone, 'globalTags')).toEqual({ tags: [{ tag: 'urn:li:tag:legacy' }] });
    await expectAccessible();
    await button('Roll back').click();
    await see(page.getByText('Rolled back: 1 restored, 0 deleted, 1 left alone.'));
    expect(await stored(undone, 'globalTags')).toEqual({ tags: [{ tag: 'urn:li:tag:pii' }] });
    expect(await stored(kept, 'globalTags')).toEqual({ tags: [{ tag: 'urn:li:tag:certified' }] });
  });
});

describe('safety', () => {
  it("keeps users' text as text, and an odd URN through a reload", async () => {
    const name = '<img src=x> a+b/%28c%29 %2F&#?订单';
    const description =
      '<script>alert(1)</script>\n\nA <b>bold</b> [run](javascript:alert(1)) ![pixel](/pixel.png) [wiki](https://wiki.example/)';
    await write(mcp(datasetUrn(name), 'datasetProperties', { name, description, externalUrl: 'javascript:alert(1)' }));
    await page.goto(`/ui/search?${new URLSearchParams({ q: '订单' })}`);
    await link(name).click();
    await page.reload();
    await see(heading(name));
    await see(link('wiki'));
    await see(page.getByText('<b>bold</b>'));
    expect(await page.locator('main :is(script, img, b, [href^="javascript" i])').count()).toBe(0);
  });

  it('asks for a token, and disables what a reader may not do, in the dark at 768 px', async () => {
    const { page: rita, problems } = await startVisit(browser, server.url, undefined, {
      colorScheme: 'dark',
      viewport: { width: 768, height: 900 },
    });
    await rita.goto(profile(ORDERS));
    await rita.getByLabel('Token').fill('wrong');
    await rita.keyboard.press('Enter');
    await see(rita.getByRole('alert').getByText('does not accept this token'));
    await expectAccessible(rita);
    await rita.getByLabel('Token').fill(tokens.reader);
    await rita.keyboard.press('Enter');
    await see(rita.getByRole('link', { name: 'Mei Tanaka' }));
    for (const name of ['Edit description', 'Add tag', 'Add owner', 'Remove certified'])
      expect(await rita.getByRole('button', { name }).isDisabled()).toBe(true);
    expect(await rita.evaluate('document.documentElement.scrollWidth')).toBeLessThanOrEqual(768);
    await expectAccessible(rita);
    await rita.getByRole('link', { name: 'Runs' }).click();
    await see(rita.getByText('needs the grant to roll back'));
    await rita.getByRole('button', { name: /^Sign out/ }).click();
    await see(rita.getByRole('heading', { name: 'Sign in' }));
    expect(problems).toEqual([]);
  });
});
