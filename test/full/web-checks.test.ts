import { cpSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, expect, it } from '@jest/globals';
import { launchBrowser, see, seeNo, seriousFindings, startVisit } from '../support/browser.js';
import { ownerOf, schemaOf } from '../support/proposals.js';
import { datasetUrn, eventually, mcp, ROOT, runCli, scratchFolder, startServer } from '../support/server.js';

// The tests are the steps of one story.
const models = scratchFolder();
const [ORDERS, MODEL, PEOPLE] = [datasetUrn('orders'), datasetUrn('orders', 'dbt'), datasetUrn('people')];
const SALES = 'urn:li:domain:sales';
const COLUMN = '<b>email</b>';
let server, browser, page, problems;

function edit(file, change) {
  writeFileSync(join(models, '.saving'), change(readFileSync(join(models, file), 'utf8')));
  renameSync(join(models, '.saving'), join(models, file));
}

const notice = () => page.getByRole('region', { name: 'Checks' });
const openProfile = (urn) => page.goto(`/ui/entity?${new URLSearchParams({ urn })}`);
const cli = async (...args) => (await runCli([...args, '--server', server.url])).stdout;

beforeAll(async () => {
  cpSync(join(ROOT, 'examples/checks'), models, { recursive: true });
  [server, browser] = await Promise.all([startServer(['serve', '--models', models]), launchBrowser()]);
  ({ page, problems } = await startVisit(browser, server.url));
  const people = schemaOf(PEOPLE, { [COLUMN]: 'text' });
  people.aspect.json.fields[0].globalTags = { tags: [{ tag: 'urn:li:tag:pii' }] };
  await server.write(
    mcp(SALES, 'domainProperties', { name: 'Sales' }),
    ...[ORDERS, PEOPLE].map((urn) => mcp(urn, 'domains', { domains: [SALES] })),
    mcp(MODEL, 'siblings', { siblings: [ORDERS], primary: false }),
    ownerOf(MODEL, 'ana'),
    people,
  );
});

afterEach(() => expect(problems.splice(0)).toEqual([]));

afterAll(async () => {
  await Promise.all([browser?.close(), server?.stop()]);
  rmSync(models, { recursive: true });
});

it('prints the scorecard by domain and by owner', async () => {
  const text = await cli('checks');
  expect(text).toMatch(/^productionTablesHaveAnOwner +2 +1 +50% +Production tables have an owner$/m);
  expect(text).toMatch(/^Sales +2 +1 +50% +productionTablesHaveAnOwner 1, piiColumnsHaveADescription 1$/m);
  expect(text).toMatch(/^\(no owner\) +1 +1 +0%.*\nana +1 +0 +100%$/m);
});

it("leads from a domain's failures on the scorecard to the notice on a profile", async () => {
  await page.goto('/ui/checks');
  const sales = page.getByRole('table', { name: 'By domain' }).getByRole('row', { name: /Sales/ });
  await see(sales.getByText('50%'));
  await see(page.getByRole('table', { name: 'By owner' }).getByRole('row', { name: /No owner/ }));
  expect(await seriousFindings(page)).toEqual([]);

  await sales.getByRole('link', { name: '1 failed' }).first().click();
  await see(page.getByText('1 result'));
  await page.getByRole('link', { name: 'people', exact: true }).click();
  await see(notice().getByText('Production tables have an owner'));
  await see(notice().getByText(`column ${COLUMN} has no description`));
  expect(await seriousFindings(page)).toEqual([]);
});

it('drops a failure once it is put right', async () => {
  await server.write(ownerOf(PEOPLE, 'ben'));
  await page.reload();
  await see(notice().getByText('PII columns have a description'));
  await seeNo(notice().getByText('Production tables have an owner'));
});

it('applies saved checks to what is already indexed, and says that one throws', async () => {
  edit('entity-registry.yml', (yaml) => yaml.replace('must: owners:*', 'must: owner:ben'));
  edit('plugins/pii-columns.ts', () => 'export default { check() { throw new Error("out of order"); } };');
  await eventually(async () => {
    const { checks } = (await server.get('/api/v1/checks')).body;
    expect(checks).toMatchObject([{ must: 'owner:ben' }, { errored: 2, error: 'out of order' }]);
  });
  expect(await cli('checks', MODEL)).toMatch(
    /^failed .*\n {2}it does not match owner:ben\nerrored .*\n {2}out of order\n$/,
  );
  await openProfile(ORDERS);
  await see(notice().getByText(/Could not be checked for .*: out of order/));
  expect((await server.get(`/api/v1/assets/${encodeURIComponent(datasetUrn('none'))}/checks`)).status).toBe(404);
});
