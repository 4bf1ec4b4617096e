import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { afterAll, afterEach, beforeAll, describe, expect, it } from '@jest/globals';
import type { Browser, Locator, Page } from 'playwright-core';
import { copyBlankDatabase } from '../support/blank-database.js';
import {
  failRequests,
  launchBrowser,
  see,
  seeNo,
  seriousFindings,
  startVisit,
  type Visit,
} from '../support/browser.js';
import { ownerOf, schemaOf, tagsOf } from '../support/proposals.js';
import { datasetUrn, eventually, mcp, ROOT, runCli, scratchFolder, startServer } from '../support/server.js';
import { checkOf } from '../support/twin-asset.js';

const domain = (id: string) => `urn:li:domain:${id}`;
const term = (id: string) => `urn:li:glossaryTerm:${id}`;
const KEEP_DAYS = 'urn:li:structuredProperty:io.farm.keepDays';
const PEARS = datasetUrn('farm.orchard.pears');
const PEARS_MODEL = datasetUrn('farm.orchard.pears', 'dbt');
const PLUMS = datasetUrn('farm.orchard.plums');
const PICKERS = datasetUrn('farm.staff.pickers');
const SHIFTS = datasetUrn('shifts', 'oracle');
const HARVEST = 'urn:li:dataFlow:(prefect,harvest,prod)';
const LONG_NAME = 'seasonal_harvest_forecast_by_region_and_variety';
const NOTHING_FOUND = { total: 0, results: [], facets: [] };
const stamp = { time: 0, actor: 'urn:li:corpuser:ada' };
const termsOf = (...ids: string[]) => ({ terms: ids.map((id) => ({ urn: term(id) })), auditStamp: stamp });
const defineTerm = (name: string, parentNode?: string) =>
  mcp(term(name.toLowerCase()), 'glossaryTermInfo', { name, definition: '', termSource: 'INTERNAL', parentNode });
const keepFor = (urn: string, days: number) =>
  mcp(urn, 'structuredProperties', { properties: [{ propertyUrn: KEEP_DAYS, values: [{ double: days }] }] });

const CATALOG = [
  mcp(domain('farming'), 'domainProperties', { name: 'Farming' }),
  mcp(domain('fruit'), 'domainProperties', { name: 'Fruit', parentDomain: domain('farming') }),
  ...['Contact', 'Phone'].map((name) => defineTerm(name)),
  mcp(term('phone'), 'glossaryRelatedTerms', { isRelatedTerms: [term('contact')] }),
  mcp(KEEP_DAYS, 'propertyDefinition', {
    qualifiedName: 'io.farm.keepDays',
    displayName: 'Keep days',
    valueType: 'urn:li:dataType:datahub.number',
    entityTypes: ['urn:li:entityType:datahub.dataset'],
  }),
  mcp('urn:li:tag:retired', 'status', { removed: true }),

  mcp(PEARS, 'siblings', { siblings: [PEARS_MODEL], primary: true }),
  mcp(PEARS, 'domains', { domains: [domain('fruit')] }),
  keepFor(PEARS, 30),
  mcp(PEARS_MODEL, 'datasetProperties', {
    name: 'pears',
    description: 'One row for **each** [crate](https://a.example).',
  }),
  mcp(PEARS_MODEL, 'siblings', { siblings: [PEARS], primary: false }),
  tagsOf(PEARS_MODEL, 'gold'),

  mcp(PLUMS, 'datasetProperties', { name: 'plums' }),
  mcp(PLUMS.replace('PROD', 'DEV'), 'datasetProperties', { name: 'plums' }),
  tagsOf(PLUMS, 'retired'),
  keepFor(PLUMS, 90),

  mcp(PICKERS, 'datasetProperties', { name: 'pickers' }),
  schemaOf(PICKERS, { picker_id: 'int', mobile: 'text', badge: 'text' }),
  mcp(PICKERS, 'editableSchemaMetadata', {
    editableSchemaFieldInfo: [
      { fieldPath: 'mobile', glossaryTerms: termsOf('phone'), globalTags: { tags: [{ tag: 'urn:li:tag:pii' }] } },
      { fieldPath: 'badge', glossaryTerms: termsOf('unheard_of') },
    ],
  }),
  mcp(PICKERS, 'domains', { domains: [domain('farming')] }),
  ownerOf(PICKERS, 'ada'),
  mcp('urn:li:corpuser:ada', 'corpUserInfo', { active: true, displayName: 'Head Gardener' }),
  mcp(SHIFTS, 'datasetProperties', { name: 'shifts', description: 'By picker and shift id.' }),
  schemaOf(SHIFTS, { shift_id: 'int', picker_name: 'text' }),
  mcp(SHIFTS, 'browsePaths', { paths: ['/prod/oracle/Rota/shifts'] }),
  ...checkOf('urn:li:assertion:pears-email', PEARS_MODEL, { type: 'FAILURE' }),
  mcp('urn:li:assertion:pears-email', 'dataPlatformInstance', { platform: 'urn:li:dataPlatform:postgres' }),
  mcp('urn:li:query:of-pears', 'dataPlatformInstance', { platform: 'urn:li:dataPlatform:postgres' }),
  mcp(HARVEST, 'dataFlowInfo', { name: 'harvest' }),
  ...['pick', 'pack'].map((name) =>
    mcp(`urn:li:dataJob:(${HARVEST},${name})`, 'browsePathsV2', { path: [{ id: HARVEST, urn: HARVEST }] }),
  ),
  mcp('urn:li:dataProduct:perry', 'dataProductProperties', {
    name: 'Perry',
    assets: [PEARS, PEARS_MODEL].map((destinationUrn) => ({ destinationUrn })),
  }),
  mcp('urn:li:dataProduct:cider', 'dataProductProperties', { name: 'Cider', assets: [{ destinationUrn: PLUMS }] }),

  mcp(datasetUrn('plans%28old%29.Budget%2C plan %28draft%29', 'mysql'), 'status', { removed: false }),
  mcp(datasetUrn(LONG_NAME, 'hive').replace('PROD', 'DEV'), 'deprecation', {
    deprecated: true,
    note: '',
    actor: stamp.actor,
  }),
  ...Array.from({ length: 21 }, (_, at) => tagsOf(datasetUrn(`bin_${at}`, 'kafka'), 'bulk')),
];

/** The last release took loops, so its export gets two domains that are each other's parent. */
function logWithLoop() {
  const text = gunzipSync(readFileSync(join(ROOT, 'test/fixtures/release-0.1.0/log.jsonl.gz'))).toString();
  const [header, ...lines] = text.trimEnd().split('\n');
  const trailer = JSON.parse(lines.pop() ?? '');
  let last = JSON.parse(lines.at(-1) ?? '');
  for (const [id, name, parent] of [
    ['hen', 'Hen', 'egg'],
    ['egg', 'Egg', 'hen'],
  ]) {
    const aspects = { domainKey: { id }, domainProperties: { name, parentDomain: domain(parent) } };
    for (const [aspectName, value] of Object.entries(aspects)) {
      const place = { sequence: last.sequence + 1, id: `loop${last.sequence}`.padEnd(16, '0'), previousId: last.id };
      last = {
        ...last,
        ...place,
        kind: 'aspect',
        urn: domain(id),
        aspectName,
        version: 1,
        value: JSON.stringify(value),
      };
      lines.push(JSON.stringify(last));
    }
  }
  const head = JSON.stringify({ ...JSON.parse(header), head: last.sequence });
  return [head, ...lines, JSON.stringify({ ...trailer, changes: lines.length })].join('\n');
}

const data = scratchFolder();
let server: Awaited<ReturnType<typeof startServer>>;
let browser: Browser;
let page: Page;
let visit: Visit;

beforeAll(async () => {
  copyBlankDatabase(ROOT, data);
  expect(await runCli(['import', '-', '--data', data], { input: logWithLoop() })).toMatchObject({ code: 0 });
  server = await startServer(['serve', '--data', data]);
  await server.write(...CATALOG);
  browser = await launchBrowser();
  visit = await startVisit(browser, server.url);
  page = visit.page;
});

afterEach(async () => {
  await page.unrouteAll({ behavior: 'ignoreErrors' });
  expect(visit.problems.splice(0)).toEqual([]);
});

afterAll(async () => {
  await browser?.close();
  await server?.stop();
  rmSync(data, { recursive: true });
});

const open = (name: string, params: Record<string, string> | string[][] = {}) =>
  page.goto(`/ui/${name}?${new URLSearchParams(params)}`);
const link = (name: string | RegExp) => page.getByRole('link', { name, exact: true });
const heading = (name: string | RegExp) => page.getByRole('heading', { name, exact: true });
const tick = (name: RegExp) => page.getByRole('checkbox', { name });
const card = (name: string) => page.locator('.preview').filter({ has: link(name) });
const expectTexts = (locator: Locator, texts: unknown[]) =>
  eventually(async () => expect((await locator.allTextContents()).map((text) => text.trim())).toEqual(texts));
const expectListed = (...names: string[]) => expectTexts(page.locator('.preview-name'), names);

async function search(text: string) {
  await page.getByLabel('Search the catalog').fill(text);
  await page.keyboard.press('Enter');
  await see(heading(new RegExp(`results? for “${text}”$`)));
}

describe('search', () => {
  const suggestions = () => page.getByRole('listbox').getByRole('option');

  it('shows an asset once, with both platforms and what either name says, in plain text', async () => {
    await open('search', { q: 'crate' });
    await expectListed('pears');
    await expectTexts(page.locator('.preview-text'), ['One row for each crate.']);
    for (const text of ['PostgreSQL + dbt', 'gold']) await see(card('pears').getByText(text));
    await page.getByLabel('Search the catalog').fill('pear');
    await expectTexts(suggestions().filter({ hasText: 'farm.orchard.pears' }), [
      expect.stringContaining('PostgreSQL + dbt'),
    ]);
  });

  it("ranks a whole column's name first, gives it as the evidence, and completes its start", async () => {
    await open('search', { q: 'picker_id' });
    await expectListed('pickers', 'shifts');
    await see(card('pickers').getByText('Column: picker_id'));
    await page.getByLabel('Search the catalog').fill('picker_i');
    await suggestions().filter({ hasText: 'picker_id' }).click();
    await see(page.getByRole('dialog', { name: 'picker_id' }));
  });

  it("takes an owner's or a domain's name beside other words, and says which matched", async () => {
    await open('search', { q: 'gardener pickers' });
    await see(card('pickers').getByText('Owner: Head Gardener'));
    await search('fruit pears');
    await see(card('pears').getByText('Domain: Fruit'));
    await search('mobile OR crate');
    await see(heading(/^2 results/));
  });

  it('asks when no asset has all the words, and shows a failure of that as one', async () => {
    await open('search', { q: 'How many crates of pears were sold?', type: 'dataset' });
    await see(page.getByText('These assets come closest'));
    expect(await page.locator('.preview-name').first().innerText()).toContain('pears');
    const { retry, mend } = await failRequests(visit, /api\/v1\/ask/);
    await search('Who picks the pears');
    await see(retry);
    await seeNo(page.getByText('Nothing matches'));
    await mend(page.getByText('These assets come closest'));
  });

  it('keeps its filters for new words, and Back undoes a tick', async () => {
    await open('search', { q: 'orchard', type: 'dataset' });
    await see(tick(/^gold/));
    expect(await page.locator('.facets label', { hasText: 'retired' }).count()).toBe(0);
    await tick(/^gold/).check();
    await expectListed('pears');
    await search('plums');
    await see(link('Search without the filters'));
    await page.goBack();
    await expectListed('pears');
    await page.goBack();
    await see(heading('3 results for “orchard”'));
    expect(await tick(/^gold/).isChecked()).toBe(false);
  });

  it('does not give the last count for new words while it waits', async () => {
    await open('search', { q: 'orchard', type: 'dataset' });
    await see(heading('3 results for “orchard”'));
    await page.route(/search\?q=crate/, () => undefined);
    await page.getByLabel('Search the catalog').fill('crate');
    await page.keyboard.press('Enter');
    await see(heading('Search for “crate”'));
  });

  it('names the field of each filter, and has facets for properties, products and failing assertions', async () => {
    const filters = ['hasOwners:false', '-tags:urn:li:tag:gold', 'structuredProperties.io.farm.keepDays:>=60'];
    await open('search', [
      ['q', 'orchard'],
      ['type', 'dataset'],
      ['sort', '-structuredProperties.io.farm.keepDays'],
      ...filters.map((filter) => ['filter', filter]),
    ]);
    const chips = page.locator('.chip.chosen');
    await expectTexts(chips, ['Type: Datasets', 'Has owners: false', 'Not Tag: gold', 'Keep days ≥ 60']);
    await expectListed('plums');
    await expectTexts(page.getByLabel('Order').locator('option:checked'), ['Keep days, descending']);
    await page.getByRole('button', { name: 'Clear all' }).click();
    await page.getByRole('button', { name: 'More filters' }).click();
    for (const [group, value, chip, found] of [
      ['Keep days', /^30/, 'Keep days: 30', 'pears'],
      ['Data product', /^Cider/, 'Data product: Cider', 'plums'],
      ['Has failing assertions', /^true/, 'Has failing assertions: true', 'pears'],
    ] as const) {
      await page.getByRole('group', { name: group }).getByRole('checkbox', { name: value }).click();
      await expectTexts(chips, [chip]);
      await expectListed(found);
      await chips.click();
      await expectTexts(chips, []);
    }
    expect(await seriousFindings(page)).toEqual([]);
  });
});

describe('home and browse', () => {
  it('count what they list: each asset once, and no folder, query or assertion', async () => {
    const { total } = (await server.get('/api/v1/search?type=dataset&limit=0')).body;
    await page.goto('/');
    await see(link(new RegExp(`^Datasets\\s*${total - 1}$`)));
    await see(link(/^Farming\s*2$/));
    await link(/^PostgreSQL\s*6$/).click();
    await see(link(/^shop\s*2 entities$/));
    await expectListed();
    await link(/^farm\s*4 entities$/).click();
    await link(/^orchard\s*3 entities$/).click();
    await expectListed('pears', 'plums', 'plums');
    await see(card('pears').getByText('PostgreSQL + dbt'));
    await expectTexts(card('plums').filter({ hasText: 'PROD' }), [expect.not.stringContaining('DEV')]);
    await card('plums').filter({ hasText: 'DEV' }).getByRole('link').click();
    await see(page.locator('.profile-heading').getByText('DEV', { exact: true }));

    await link('Platforms').first().click();
    for (const name of ['Prefect', 'Default', 'harvest'])
      await link(new RegExp(`^${name}\\s*2 entities$`, 'i')).click();
    await expectListed('pack', 'pick');
  });

  it('follow a legacy path, and decode names', async () => {
    await open('browse', { path: 'urn:li:dataPlatform:oracle' });
    await link(/^Rota\s*1 entity$/).click();
    await expectListed('shifts');
    await link('Platforms').first().click();
    await link(/^MySQL/).click();
    await link(/^plans\(old\)/).click();
    await see(heading('plans(old)'));
    await link('plans(old).Budget, plan (draft)').click();
    await see(heading('plans(old).Budget, plan (draft)'));
    expect(await page.locator('.profile-heading').innerText()).not.toContain('%2');
  });

  it('give an empty catalog commands that work in a clone', async () => {
    await page.route('**/api/v1/search?*', (route) => route.fulfill({ json: NOTHING_FOUND }));
    await page.goto('/');
    await see(page.getByText('The catalog is empty'));
    expect((await page.locator('.empty').innerText()).match(/\w* ?cadastre \w+/g)).toEqual([
      'npx cadastre ingest',
      'npx cadastre serve',
    ]);
  });
});

describe('vocabulary', () => {
  it.each([term('phone'), 'urn:li:tag:pii'])('%s leads to the column that carries it', async (urn) => {
    await open('entity', { urn });
    await expectTexts(card('pickers').locator('.preview-detail a'), ['mobile']);
    await link('mobile').click();
    await see(page.getByRole('dialog').getByRole('heading', { name: 'mobile' }));
  });

  it("lists a subdomain's assets with its domain", async () => {
    await open('entity', { urn: domain('farming') });
    await expectListed('pears', 'pickers');
    await see(card('pears').getByRole('link', { name: 'Fruit' }));
  });

  it('relates terms in both directions', async () => {
    await open('entity', { urn: term('phone'), tab: 'related-terms' });
    await see(page.locator('section', { has: heading('Is a kind of') }).getByRole('link', { name: 'Contact' }));
    await link('Contact').click();
    await see(heading('Contact'));
    await link('Related terms').click();
    await see(page.locator('section', { has: heading('Kinds of it') }).getByRole('link', { name: 'Phone' }));
  });

  it('lists a term that only a column uses, and those whose group is removed or was never defined', async () => {
    const [dropped, gone] = ['urn:li:glossaryNode:dropped', 'urn:li:glossaryNode:gone'];
    await server.write(
      mcp(dropped, 'glossaryNodeInfo', { name: 'Dropped', definition: '' }),
      mcp(dropped, 'status', { removed: true }),
      defineTerm('Left', dropped),
      defineTerm('Stray', gone),
    );
    await open('glossary');
    await see(card('unheard_of').getByText('Not defined'));
    await see(card('Dropped').getByText('Removed'));
    for (const name of ['Left', 'Stray'])
      await see(page.locator('section', { hasText: 'In use, but missing' }).locator(link(name)));
    await see(link('Contact'));
    expect(await card('Contact').getByText('Not defined').count()).toBe(0);
  });

  it("lists a data product's asset once, though it holds both names", async () => {
    await open('entity', { urn: 'urn:li:dataProduct:perry' });
    await expectListed('pears');
    await see(card('pears').getByText('PostgreSQL + dbt'));
  });

  it("lists a structured property's assets with their values", async () => {
    await open('entity', { urn: KEEP_DAYS });
    await expectListed('pears', 'plums');
    await expectTexts(page.locator('.preview .badge.value'), ['30', '90']);
    expect(await seriousFindings(page)).toEqual([]);
  });
});

it('shows a stored loop of domains until it is repaired', async () => {
  await open('domains');
  await see(page.getByText('Egg is below Hen, which is below Egg.'));
  await link('Hen').click();
  await see(heading('Hen'));
  await server.write(mcp(domain('hen'), 'domainProperties', { name: 'Hen' }));
  await open('domains');
  await expectListed('Farming', 'Fruit', 'Hen', 'Egg');
  await seeNo(heading('In a loop'));
});

describe('a failed request', () => {
  it.each<[string, string, RegExp, () => Locator]>([
    ['results', '/ui/search?q=crate', /\/search\?/, () => card('pears')],
    ['a recount', '/ui/search?filter=tags:urn:li:tag:gold', /facets=tags/, () => tick(/^bulk/)],
    ['platforms', '/', /\/browse\?/, () => link(/^PostgreSQL/)],
    ["a domain's count", '/', /within/, () => link(/^Farming\s*2$/)],
    ['the feed', '/', /\/changes\?/, () => page.getByText('Live', { exact: true })],
    ['undefined terms', '/ui/glossary', /facets=parentNode/, () => link('unheard_of')],
    ['subdomains', '/ui/domains', /filter=parentDomain/, () => link('Fruit')],
    ['related terms', `/ui/entity?tab=related-terms&urn=${term('contact')}`, /INCOMING/, () => link('Phone')],
    [
      'permissions',
      `/ui/entity?urn=${PICKERS}`,
      /whoami\?urn/,
      () => page.getByRole('button', { name: 'Add tag', disabled: false }),
    ],
  ])('for %s shows as a failure, and can be retried', async (_what, path, pattern, loaded) => {
    const { retry, mend } = await failRequests(visit, pattern);
    await page.goto(path);
    await see(retry);
    expect(await loaded().count()).toBe(0);
    expect(await page.locator('.empty').count()).toBe(0);
    await mend(loaded());
  });

  it('marks a name that comes from the URN alone', async () => {
    const { mend } = await failRequests(visit, /entities\(urns/);
    await open('entity', { urn: PICKERS });
    await see(link('(could not be loaded) ada'));
    await see(page.getByText('Parts of this page could not be loaded. It broke.'));
    await mend(link('Head Gardener'));
  });

  it("is what a proxy's own page is taken for", async () => {
    await page.route('**/api/v1/search?*', (route) =>
      route.fulfill({ contentType: 'text/html', body: '<p>Log in</p>' }),
    );
    await open('search');
    await see(page.getByRole('alert').getByText('The reply is not from Cadastre'));
  });

  it('for the next page keeps the first, and retries that page', async () => {
    const { retry, mend } = await failRequests(visit, /cursor=/);
    await open('search', { filter: 'tags:urn:li:tag:bulk' });
    await page.locator('.button.more').click();
    await see(retry);
    expect(await page.locator('.preview').count()).toBe(20);
    await mend(page.locator('.preview').nth(20));
  });
});

it('says when results come from a replica that is behind', async () => {
  await page.route('**/api/v1/search?*', (route) =>
    route.fulfill({ json: NOTHING_FOUND, headers: { 'cadastre-behind': '12' } }),
  );
  await open('search', { q: 'crate' });
  await see(page.getByText('still catching up'));
  await page.unrouteAll({ behavior: 'wait' });
  await page.getByRole('button', { name: 'Refresh' }).click();
  await expectListed('pears');
  await seeNo(page.getByText('still catching up'));
});

it('shows results before facets, and a long name whole, at 390 px', async () => {
  await page.setViewportSize({ width: 390, height: 800 });
  await open('search', { q: 'seasonal' });
  await see(card(LONG_NAME).getByText('Deprecated'));
  expect((await link(LONG_NAME).boundingBox())?.y).toBeLessThan(400);
  expect(await link(LONG_NAME).evaluate((name) => name.scrollWidth - name.clientWidth)).toBe(0);
  expect(await tick(/^Datasets/).isVisible()).toBe(false);
  await page.getByRole('button', { name: 'Filters', exact: true }).click();
  await tick(/^Datasets/).check();
  await see(page.getByRole('button', { name: 'Type: Datasets' }));
  expect(await seriousFindings(page)).toEqual([]);
});
