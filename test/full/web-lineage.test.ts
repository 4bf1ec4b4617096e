import { readFileSync } from 'node:fs';
import { describe, expect, it } from '@jest/globals';
import { parse } from 'csv-parse/sync';
import { failRequests, see, seeNo, startVisit } from '../support/browser.js';
import { allToAll, schemaOf, tagsOf, upstreamOf } from '../support/proposals.js';
import { datasetUrn, eventually, mcp } from '../support/server.js';
import {
  ana,
  asBen,
  browser,
  button,
  expectAccessible,
  heading,
  node,
  page,
  profile,
  server,
  setUpWebCatalog,
  tokens,
  write,
} from '../support/web-catalog.js';

const CUSTOMERS = datasetUrn('shop.public.customers');
const ORDERS = datasetUrn('warehouse.core.fct_orders', 'snowflake');
const REVENUE = datasetUrn('warehouse.reporting.daily_revenue', 'snowflake');

const lineageOf = (urn: string, rest = {}) => profile(urn, { tab: 'lineage', ...rest });
const row = (name: string) => page.getByRole('row').filter({ has: page.getByRole('link', { name, exact: true }) });

async function exported(): Promise<Record<string, string>[]> {
  const [download] = await Promise.all([page.waitForEvent('download'), button('Export CSV').click()]);
  return parse(readFileSync(await download.path()), { bom: true, columns: true });
}

setUpWebCatalog(['--demo']);

describe('the impact of a column', () => {
  it('reaches charts and dashboards with their owners, sets the untraced apart, and exports both', async () => {
    await page.goto(lineageOf(CUSTOMERS, { view: 'impact' }));
    await page.getByLabel('Column', { exact: true }).selectOption('email');
    await see(heading('5 entities downstream of email, and perhaps 3 more'));
    for (const name of ['Top Customers', 'Customer Health']) await see(row(name).getByText('Rafael Souza'));
    const untraced = page.getByRole('region', { name: 'Not traced' });
    await see(untraced.locator(row('churn_predictor')).getByText('No column lineage from customer_orders to train'));
    await seeNo(row('Revenue Overview'));
    await expectAccessible();

    const rows = await exported();
    const owners = 'Rafael Souza (urn:li:corpuser:rafael)';
    expect(rows).toHaveLength(8);
    expect(rows.filter(({ platform }) => platform === 'Looker')).toMatchObject([
      { name: 'Top Customers', type: 'chart', column: 'email', owners, traced: 'true', why: '' },
      { name: 'Customer Health', type: 'dashboard', column: '', owners, traced: 'true', why: '' },
    ]);
    expect(rows.find(({ name }) => name === 'train')).toMatchObject({
      traced: 'false',
      why: 'No column lineage from customer_orders to train',
    });
  });

  it('takes a column in another case, and names one that does not exist', async () => {
    await page.goto(lineageOf(REVENUE, { view: 'impact', column: 'NET_REVENUE' }));
    await see(heading('2 entities downstream of net_revenue'));
    await see(row('Revenue Overview'));
    await page.goto(lineageOf(REVENUE, { view: 'impact', column: 'net_revenu' }));
    await see(page.getByRole('alert').getByText('has no column "net_revenu". Did you mean "net_revenue"?'));
    expect(new Set(ana.problems.splice(0))).toEqual(new Set([expect.stringContaining('404')]));
  });

  it('shows names without the escapes of their URNs', async () => {
    const [totals, budget] = [datasetUrn('totals'), datasetUrn('Budget%2C plan %28draft%29')];
    await write(schemaOf(totals, { 'SUM(t)': 'int' }), upstreamOf(budget, totals, 'SUM%28t%29'));
    await page.goto(lineageOf(totals, { view: 'impact', column: 'SUM%28t%29' }));
    await see(row('Budget, plan (draft)').getByRole('cell', { name: 'SUM(t)', exact: true }));
    expect(await exported()).toMatchObject([{ name: 'Budget, plan (draft)', column: 'SUM(t)', urn: budget }]);
  });
});

describe('the graph', () => {
  it('is laid out left to right, expands, and leads on to a neighbour and its columns', async () => {
    await page.goto(lineageOf(ORDERS, { depth: 1 }));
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

  it("draws an asset's names as one node with its platforms", async () => {
    const [seed, model, built, view] = [
      datasetUrn('seed'),
      datasetUrn('built', 'dbt'),
      datasetUrn('built'),
      datasetUrn('view'),
    ];
    await write(
      upstreamOf(model, seed),
      mcp(built, 'siblings', { siblings: [model], primary: true }),
      upstreamOf(view, built),
    );
    await page.goto(lineageOf(model));
    await see(page.locator('.graph-node.start').getByText('PostgreSQL + dbt'));
    await see(node('seed'));
    await see(node('view'));
    expect(await page.locator('.graph-node').count()).toBe(3);
  });

  it("draws a loop's back edge underneath, and counts only neighbours that are not drawn", async () => {
    const [ping, pong, beyond] = ['ping', 'pong', 'beyond'].map((name) => datasetUrn(name));
    await write(upstreamOf(pong, ping), upstreamOf(ping, pong), upstreamOf(beyond, pong));
    await page.goto(lineageOf(ping, { depth: 1 }));
    await see(button('Expand downstream of pong').getByText('+1', { exact: true }));
    await seeNo(button('Expand upstream of pong'));
    const back = await page.locator('.graph .back .react-flow__edge-path').boundingBox();
    const card = await page.locator('.graph-node.start').boundingBox();
    expect(back.y).toBeGreaterThan(card.y + card.height * 0.9);
    expect(back.y + back.height).toBeGreaterThan(card.y + card.height + 10);
  });

  it('says when there is more column lineage than it has read', async () => {
    const wide = datasetUrn('wide');
    const fineGrainedLineages = [allToAll(datasetUrn('wide_source'), wide, 224)];
    await write(mcp(wide, 'upstreamLineage', { upstreams: [], fineGrainedLineages }));
    const columns = `/api/v1/lineage/${encodeURIComponent(wide)}/columns?limit=1`;
    await eventually(async () => expect((await server.get(columns, asBen)).body.edges).toHaveLength(1));
    await page.goto(lineageOf(wide));
    await see(page.getByText('more column lineage than can be read'));
  });

  it('stays small around a hub of 1,000, and exports all of them as harmless CSV', async () => {
    const hub = datasetUrn('hub');
    const readers = Array.from({ length: 999 }, (_, at) => upstreamOf(datasetUrn(`reader_${at}`), hub));
    const titled = mcp(datasetUrn('reader_555'), 'datasetProperties', { name: 'Weekly revenue' });
    await write(tagsOf(hub), upstreamOf(datasetUrn('=cmd'), hub), titled, ...readers);
    await page.goto(lineageOf(hub));
    await button('992 more downstream').click();
    await page.getByLabel('Find a neighbour').fill('reader_777');
    await see(node('reader_777'));
    await page.getByLabel('Find a neighbour').fill('weekly');
    await see(node('Weekly revenue'));
    await button('Impact').click();
    await page.getByLabel('Find by name').fill('weekly');
    await see(heading('1 entity downstream'));
    await page.getByLabel('Find by name').clear();
    await see(heading('1,000 entities downstream'));
    const rows = await exported();
    expect(rows).toHaveLength(1000);
    expect(rows.find(({ urn }) => urn === datasetUrn('=cmd'))).toMatchObject({ name: "'=cmd", platform: 'PostgreSQL' });
  });

  it('tells only a limited user that access may hide lineage', async () => {
    const [own, secret] = [datasetUrn('open_ledger'), datasetUrn('secret')];
    await write(upstreamOf(own, secret), tagsOf(datasetUrn('alone')));
    const visit = await startVisit(browser, server.url, tokens.limited);
    for (const [view, title] of [
      ['graph', 'No lineage is known'],
      ['impact', 'Nothing is known downstream'],
    ]) {
      await visit.page.goto(lineageOf(own, { view }));
      await see(visit.page.getByText(title));
      await see(visit.page.getByText('Your access is limited, so it may hide some lineage.'));
    }
    await visit.page.close();
    await page.goto(lineageOf(datasetUrn('alone')));
    await see(page.getByText('No lineage is known'));
    await seeNo(page.getByText('Your access is limited'));
  });
});

it.each([
  ['the graph', 'graph', /depth=/],
  ['the impact', 'impact', /\/impact\//],
  ['the columns that have lineage', 'impact', /\/columns\?/],
])('shows a failure to read %s, and recovers on a retry', async (_what, view, pattern) => {
  const { mend } = await failRequests(ana, pattern);
  await page.goto(lineageOf(REVENUE, { view }));
  await see(page.getByRole('alert').getByText('It broke.'));
  expect(await page.locator('.empty').count()).toBe(0);
  await mend(page.getByRole('link', { name: 'Revenue by Day' }));
});

describe('a pipeline with a failed run', () => {
  const FLOW = 'urn:li:dataFlow:(airflow,rate_carriers,prod)';
  const SPEED = datasetUrn('warehouse.reporting.carrier_speed', 'snowflake');
  const ERROR = '1 of 7 rows has no carrier';
  const texts = (selector: string, expected: unknown[]) =>
    eventually(async () => expect(await page.locator(selector).allInnerTexts()).toEqual(expected));

  it("lists a job's and a flow's runs with state, duration and error", async () => {
    await page.goto(profile(`urn:li:dataJob:(${FLOW},export)`, { tab: 'job-runs' }));
    await texts('.outcome-row', [
      expect.stringMatching(new RegExp(`^Failed.*7 seconds.*${ERROR}$`, 's')),
      expect.stringMatching(/^Succeeded.*22 seconds/s),
    ]);
    await page.goto(profile(FLOW, { tab: 'job-runs' }));
    await see(heading('2 flow runs, newest first'));
    await texts('.outcome', ['Failed', 'Succeeded', 'Failed', 'Succeeded', 'Succeeded', 'Succeeded']);
    await see(page.getByText(ERROR));
    await expectAccessible();
  });

  it('says which job last wrote a table, and that it has failed since', async () => {
    const lines = '[aria-label="Last write"] > div';
    await page.goto(profile(SPEED));
    await texts(lines, [expect.stringMatching(/^Last written by\s+summarize\s.*2026.*Succeeded$/s)]);
    await page.goto(profile(datasetUrn('fernway-lake/exports/carrier_speed', 's3')));
    await texts(lines, [
      expect.stringMatching(/^Last written by\s+export\s.*Succeeded$/s),
      expect.stringMatching(new RegExp(`^Latest run of\\s+export\\s.*Failed\\s+${ERROR}$`, 's')),
    ]);
    await expectAccessible();
  });

  it('marks the failed job and the failing table in the graph', async () => {
    await page.goto(lineageOf(SPEED));
    const card = (name: string) =>
      page.locator('.graph-node').filter({ has: page.getByRole('link', { name, exact: true }) });
    await see(card('export').getByText('Last run failed'));
    await see(card('carrier_speed').getByText('Assertions failing'));
    await see(card('summarize'));
    expect(await page.locator('.trouble').count()).toBe(2);
    await expectAccessible();
  });
});
