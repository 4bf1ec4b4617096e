import { beforeAll, describe, expect, it } from '@jest/globals';
import { failRequests, see, startVisit } from '../support/browser.js';
import { schemaOf } from '../support/proposals.js';
import { datasetUrn, mcp } from '../support/server.js';
import { MARCH_2, MODEL, modelProposals, profileOf, SECURITY, TABLE, tableProposals } from '../support/twin-asset.js';
import {
  ana,
  browser,
  button,
  expectAccessible,
  heading,
  link,
  page,
  profile,
  server,
  setUpWebCatalog,
  tab,
  tokens,
  write,
} from '../support/web-catalog.js';

const DAY = 86_400_000;
const region = (name: string, on = page) => on.getByRole('region', { name, exact: true });
const row = (name: RegExp) => page.getByRole('row', { name });
const usageOf = (urn: string, timestampMillis: number, unit: string, count: number) =>
  mcp(urn, 'datasetUsageStatistics', {
    timestampMillis,
    eventGranularity: { unit, multiple: 1 },
    totalSqlQueries: count,
    userCounts: [{ user: 'urn:li:corpuser:analyst', count }],
    topSqlQueries: [`select ${unit.toLowerCase()}_total from visits`],
  });

setUpWebCatalog([]);

let beforeModel: number;
beforeAll(async () => {
  beforeModel = await write(...tableProposals());
  await write(
    ...modelProposals(),
    usageOf(TABLE, MARCH_2, 'DAY', 7),
    usageOf(TABLE, MARCH_2 + DAY, 'DAY', 4),
    usageOf(TABLE, MARCH_2 - DAY, 'MONTH', 300),
    mcp(TABLE, 'operation', { timestampMillis: 9, lastUpdatedTimestamp: MARCH_2 + DAY, operationType: 'INSERT' }),
    mcp(TABLE, 'operation', { timestampMillis: 10, lastUpdatedTimestamp: MARCH_2, operationType: 'DELETE' }),
    mcp('urn:li:query:of-visits', 'querySubjects', { subjects: [{ entity: TABLE }] }),
  );
});

describe('one asset', () => {
  it("shows the model's words and failing test on the table's page", async () => {
    await page.goto(profile(TABLE));
    await see(page.getByText('One row for each visit.'));
    await see(link('analyst'));
    await expectAccessible();
    await tab('Definition').click();
    await see(heading('SQL · dbt'));
    await link('1 assertion failing').click();
    await see(page.getByText('Failed', { exact: true }));
    await link('email is not null').click();
    await see(page.getByText('Value: 0.00042'));
  });

  it("shows the table's profile, usage and queries on the model's page, unless the model is shown alone", async () => {
    await page.goto(profile(MODEL, { tab: 'queries' }));
    await see(heading('1 query'));
    await tab('Stats').click();
    await see(page.getByText('1,234', { exact: true }));
    await see(heading('Usage per day'));
    expect(await page.getByText('Switch on profiling').count()).toBe(0);
    await page.getByRole('navigation', { name: 'Names' }).getByRole('link', { name: /^dbt/ }).click();
    await see(page.getByText('This shows only what dbt states.'));
    await see(page.getByText('No statistics yet'));
    expect(await page.getByText('Switch on profiling').count()).toBe(0);
    await tab('Schema').click();
    await see(heading('2 columns'));
    await link('One asset, 2 names').click();
    await see(heading('3 columns'));
  });

  it('shows the table as it was before the model came', async () => {
    await page.goto(profile(TABLE, { asOf: beforeModel }));
    await see(row(/^email .*Never export this.*Confidential/));
    expect(await page.getByText(/One row for each visit|assertion failing|One asset/).count()).toBe(0);
  });
});

describe('the Schema tab', () => {
  it('shows what both names and the column entity say on one row, and follows a foreign key', async () => {
    await page.goto(profile(MODEL));
    await see(row(/^email text Where receipts go\. Never export this\. Confidential Security: pii$/));
    await see(row(/^person_id .*Only in Postgre/));
    await button('email').click();
    await see(page.getByRole('dialog').getByText('Never export this.'));
    await see(page.getByRole('dialog').getByRole('link', { name: 'Security: pii' }));
    await page.keyboard.press('Escape');
    await page.getByRole('link', { name: 'people.id' }).click();
    await see(page.getByRole('dialog', { name: 'id' }));
  });

  it('finds a column by its tag, its property or its value', async () => {
    await page.goto(profile(TABLE));
    for (const text of ['confid', 'security', 'PII']) {
      await page.getByLabel('Find a column').fill('nothing');
      await see(heading('0 of 3 columns'));
      await page.getByLabel('Find a column').fill(text);
      await see(heading('1 of 3 columns'));
      await see(row(/^email/));
    }
  });

  it('is where a link to a column leads', async () => {
    await page.goto(profile(SECURITY));
    await link('EMAIL').click();
    await see(page.getByRole('dialog', { name: 'email' }).getByText('Never export this.'));
  });

  it('opens at a column in any spelling, and says when there is none', async () => {
    const urn = datasetUrn('wide');
    const columns = Array.from({ length: 400 }, (_, at) => [`[version=2.0].[type=string].c${at}`, 'text']);
    const edit = { fieldPath: 'C390', description: 'Edited in capitals.' };
    await write(
      schemaOf(urn, Object.fromEntries(columns)),
      mcp(urn, 'editableSchemaMetadata', { editableSchemaFieldInfo: [edit] }),
    );
    await page.goto(profile(urn, { tab: 'schema', field: 'C390' }));
    await see(page.getByRole('dialog', { name: 'c390' }).getByText('Edited in capitals.'));
    await page.keyboard.press('Escape');
    await see(row(/^c390 text Edited in capitals/));
    await page.goto(profile(urn, { tab: 'schema', field: 'gone' }));
    await see(page.getByText('This schema has no column “gone”.'));
  });
});

describe('the Stats tab', () => {
  it("keeps the table's figures apart from those of partitions, samples and queries", async () => {
    const part = (at: number, rowCount: number, partitionSpec: object) =>
      profileOf(TABLE, MARCH_2 + at, { rowCount, partitionSpec, fieldProfiles: [{ fieldPath: 'id', median: '3' }] });
    await write(
      part(1, 50, { type: 'QUERY', partition: 'SAMPLE (sample rows 50)' }),
      part(2, 10, { type: 'QUERY', partition: '{"limit": 10}' }),
      ...Array.from({ length: 96 }, (_, at) => part(3 + at, 5, { type: 'PARTITION', partition: `hour=${at}` })),
    );
    await page.goto(profile(TABLE, { tab: 'stats' }));
    const whole = region('Profile of the whole table');
    expect(await whole.locator('figcaption').innerText()).toMatch(/^Rows\s1,234\sWhole table · Mar 2, 2026.* UTC/);
    await see(whole.getByRole('row', { name: 'id 617.5 11, 12' }));
    await see(region('Profile of a sample').getByText('Rows: 50'));
    await see(region('Profile of a query').getByText(/^Query \{"limit": 10\} · Mar 2, 2026/));
    await see(region('Profile of a partition').getByRole('group', { name: /^Partition hour=95 · Mar 2, 2026/ }));
    await see(page.getByText(/^Last updated Mar 3, 2026/));
    await expectAccessible();
  });

  it('shows a row count of -1 as unknown', async () => {
    const urn = datasetUrn('never_analysed');
    await write(profileOf(urn, MARCH_2, { rowCount: 9 }), profileOf(urn, MARCH_2 + DAY, { rowCount: -1 }));
    await page.goto(profile(urn, { tab: 'stats' }));
    await see(page.locator('figcaption').getByText('unknown', { exact: true }));
    await see(page.getByText('Rows: unknown'));
  });

  it('keeps days apart from months, and shows UTC days in New York', async () => {
    const { page, problems } = await startVisit(browser, server.url, tokens.ana, { timezoneId: 'America/New_York' });
    await page.goto(profile(TABLE, { tab: 'stats' }));
    const [daily, monthly] = [region('Usage per day', page), region('Usage per month', page)];
    expect(await daily.locator('figcaption').innerText()).toBe('Queries\n4\nMar 3, 2026 UTC');
    expect(await daily.locator('.top-users').innerText()).toMatch(/analyst\s+11$/);
    expect(await daily.locator('.top-query pre').allInnerTexts()).toEqual(['select day_total from visits']);
    expect(await monthly.locator('figcaption').innerText()).toBe('Queries\n300\nMarch 2026');
    await page.close();
    expect(problems).toEqual([]);
  });
});

it.each([
  ['the asset', /\/api\/v1\/assets\//, 'schema', 'analyst'],
  ["an assertion's results", /assertionRunEvent/, 'assertions', 'Failed'],
  ['the profiles and the usage', /datasetProfile|UsageStatistics/, 'stats', 'Usage per day'],
])('shows a failure to read %s, and recovers on a retry', async (_name, pattern, tab, expected) => {
  const { retry, mend } = await failRequests(ana, pattern);
  await page.goto(profile(TABLE, { tab }));
  await see(retry);
  expect(await page.getByText(/^No (result|assertions|statistics)/).count()).toBe(0);
  expect(await region('Owners').getByText('None').count()).toBe(0);
  await mend(page.getByText(expected, { exact: true }));
});
