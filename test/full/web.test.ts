import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from '@jest/globals';
import { flawsOf, tour } from '../screenshots/tour.js';
import { see, seeNo, startVisit } from '../support/browser.js';
import { schemaOf, tagsOf } from '../support/proposals.js';
import { datasetUrn, eventually, mcp, ROOT } from '../support/server.js';
import {
  asBen,
  browser,
  button,
  expectAccessible,
  heading,
  link,
  node,
  page,
  profile,
  server,
  setUpWebCatalog,
  stored,
  tab,
  tokens,
  write,
} from '../support/web-catalog.js';

const warehouse = (name: string) => datasetUrn(`warehouse.${name}`, 'snowflake');
const ORDERS = warehouse('core.fct_orders');

setUpWebCatalog();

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

  it('shows the text that the results are for after going back', async () => {
    await page.goto('/ui/search?q=orders');
    await page.getByLabel('Search the catalog').fill('revenue');
    await page.keyboard.press('Enter');
    await see(heading(/results for “revenue”$/));
    await page.getByLabel('Search the catalog').fill('abandoned');
    await page.goBack();
    await see(heading(/results for “orders”$/));
    expect(await page.getByLabel('Search the catalog').inputValue()).toBe('orders');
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

  it('finds edits and earlier statistics behind hundreds of later points', async () => {
    const urn = datasetUrn('profiled');
    const point = (at: number) => mcp(urn, 'datasetProfile', { timestampMillis: at, rowCount: 7000 + at });
    const first = await write(mcp(urn, 'datasetProperties', { description: 'Before the flood.' }), point(1));
    const second = await write(point(2));
    await write(...Array.from({ length: 250 }, (_, at) => point(3 + at)));
    await page.goto('/');
    await see(page.getByRole('region', { name: 'Latest changes' }).getByRole('link', { name: 'profiled' }));
    await page.goto(profile(urn, { tab: 'stats', asOf: second }));
    await see(page.getByText('7,002', { exact: true }));
    await button('Earlier change').click();
    await see(page.getByText('7,001', { exact: true }));
    expect(new URL(page.url()).searchParams.get('asOf')).toBe(String(first));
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

describe('in windows of 768 and 390 px', () => {
  it('every page, and every tab of a dataset and a Druid table, fits and shows no error', async () => {
    const visit = await startVisit(browser, server.url, tokens.ana, { viewport: { width: 768, height: 900 } });
    const get = async (path: string) => (await server.get(path, asBen)).body;
    const [flaws, kinds] = [[] as string[], [] as string[]];
    for await (const kind of tour(visit.page, get, [ORDERS, 'urn:li:druidTable:(druid,live_orders)'])) {
      kinds.push(kind);
      for (const width of [390, 768]) {
        await visit.page.setViewportSize({ width, height: 900 });
        for (const flaw of [...visit.problems.splice(0), ...(await flawsOf(visit.page))])
          flaws.push(`${kind} at ${width}: ${flaw}`);
      }
    }
    await visit.page.close();
    expect(flaws).toEqual([]);
    expect(kinds).toEqual(expect.arrayContaining(['runs', 'dataset-lineage-impact', 'druidTable-table']));
  }, 300_000);
});

describe('safety', () => {
  it("keeps users' text as text, and an odd URN through a reload", async () => {
    const name = '<img src=x> a+b/%28c%29 %2F&#?订单';
    const description =
      '<script>alert(1)</script>\n\nA <b>bold</b> [run](javascript:alert(1)) ![pixel](/pixel.png) [wiki](https://wiki.example/)';
    await write(mcp(datasetUrn(name), 'datasetProperties', { name, description, externalUrl: 'javascript:alert(1)' }));
    await page.goto(`/ui/search?${new URLSearchParams({ q: '订单' })}`);
    const shown = name.replace('%28c%29', '(c)');
    await link(shown).click();
    await page.reload();
    await see(heading(shown));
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
