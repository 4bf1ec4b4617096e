import { readFileSync } from 'node:fs';
import { afterAll, afterEach, beforeAll, describe, expect, it } from '@jest/globals';
import { launchBrowser, see, seeNo, seriousFindings, startVisit } from '../support/browser.js';
import { createDatabase } from '../support/postgres.js';
import { datasetUrn, eventually, mcp, startServer } from '../support/server.js';
import { edited, rowsOf } from '../support/sheets.js';

let browser, server, page, problems;

beforeAll(async () => {
  browser = await launchBrowser();
});
afterAll(() => browser?.close());

// The browser reports each request that a test makes fail.
afterEach(async () => {
  await page.unrouteAll();
  expect(problems.splice(0).filter((problem) => !problem.startsWith('Failed to load resource'))).toEqual([]);
});

/** Opens the app of the last server that `start` gives. */
function visit(start) {
  let parts = [];
  beforeAll(async () => {
    parts = await start();
    server = parts.at(-1);
    await eventually(async () => expect((await server.get('/ready')).status).toBe(200));
    ({ page, problems } = await startVisit(browser, server.url));
  });
  afterAll(async () => {
    await page?.close();
    for (const part of parts.toReversed()) await (part.drop ?? part.stop)();
  });
}

const link = (name) => page.getByRole('link', { name, exact: true });
const button = (name) => page.getByRole('button', { name, exact: true });
const text = (words) => page.getByText(words).filter({ visible: true });
const expectAccessible = async () => expect(await seriousFindings(page)).toEqual([]);
const openRun = (id, rest = {}) => page.goto(`/ui/run?${new URLSearchParams({ id, ...rest })}`);
const openEntity = (urn, rest) => page.goto(`/ui/entity?${new URLSearchParams({ urn, ...rest })}`);

const inRun = async (runId, ...proposals) =>
  (await server.write(...proposals.map((each) => ({ ...each, systemMetadata: { runId } })))).sequence;
const tagsOf = (urn, ...names) =>
  mcp(urn, 'globalTags', { tags: names.map((name) => ({ tag: `urn:li:tag:${name}` })) });
const storedTags = async (urn) =>
  (await server.get(`/api/v1/entities/${encodeURIComponent(urn)}`)).body.aspects.globalTags.value.tags.map(({ tag }) =>
    tag.slice('urn:li:tag:'.length),
  );
const isRollback = (url) => url.pathname.endsWith('/rollback') && !url.searchParams.has('dryRun');

/** A run that replaces the tag `good` with `bad`, on a table of its own name. */
async function badRun(id) {
  const urn = datasetUrn(id);
  await inRun(`before-${id}`, tagsOf(urn, 'good'));
  await inRun(id, tagsOf(urn, 'bad'));
  return urn;
}

function rollbackAndRejections() {
  it('rolls a run back once on a double click, and shows what undid what', async () => {
    const urn = await badRun('twice');
    const sent = [];
    await page.route(isRollback, (route) => sent.push(route.request().url()) && route.continue());
    await openRun('twice', { rollback: true });
    await see(page.getByRole('dialog').getByText('tag good added'));
    await button('Roll back').evaluate((target) => [target.click(), target.click()]);
    await see(text('Rolled back: 1 restored, 0 deleted, 0 left alone.'));
    expect(sent).toEqual([expect.stringMatching(/previewed=\d+/)]);
    expect(await storedTags(urn)).toEqual(['good']);

    await page.goto('/ui/runs');
    await see(
      page
        .getByRole('row')
        .filter({ has: link('twice') })
        .getByText('Rolled back'),
    );
    await see(text('Undid twice'));
    await link('twice').click();
    await link('See or undo the rollback').click();
    await see(text('This run undid twice.'));
    await see(text('tag bad removed'));
    await expectAccessible();
    await button('Preview rollback').click();
    await button('Roll back').click();
    await link('twice').first().click();
    await see(text('That rollback was undone.'));
    expect(await storedTags(urn)).toEqual(['bad']);
  });

  it('does nothing if the run has gone on since the preview, and says when a preview is cut', async () => {
    const urn = await badRun('growing');
    await openRun('growing', { rollback: true });
    await see(text('This restores 1 value and deletes 0'));
    await inRun('growing', ...Array.from({ length: 60 }, (_, at) => tagsOf(`urn:li:corpGroup:g${at}`, 'bad')));
    await button('Roll back').click();
    await see(text('nothing was rolled back. This is the new preview.'));
    await see(text('This preview shows 100 of the 121 changes.'));
    expect(await storedTags(urn)).toEqual(['bad']);
    await button('Roll back').click();
    await see(text('Rolled back: 1 restored, 120 deleted'));
  });

  it('reads the outcome from the log when a request or its reply is lost', async () => {
    const urn = await badRun('lost');
    await openRun('lost', { rollback: true });
    await page.route(isRollback, (route) => route.abort(), { times: 1 });
    await button('Roll back').click();
    await see(text('The log shows no rollback so far.'));
    await page.route(isRollback, (route) => route.fetch().then(() => route.abort()));
    await button('Roll back').click();
    await see(text('the log shows that the run is rolled back'));
    await see(link('See or undo the rollback'));
    expect(await storedTags(urn)).toEqual(['good']);
  });

  it("counts a run's rejections, and filters them by run, pipeline and platform", async () => {
    await badRun('refused');
    const update = (platform, systemMetadata) => ({
      ...mcp(datasetUrn(`absent_${platform}`, platform), 'status', {}, { changeType: 'UPDATE', systemMetadata }),
      aspect: { value: '{"removed":true}', contentType: 'application/json' },
    });
    const proposals = [
      ...['hive', 'kafka'].map((platform) => update(platform, { runId: 'refused', pipelineName: 'lake' })),
      update('mysql', { runId: 'fruitless', pipelineName: 'shop' }),
    ];
    await server.post('/aspects?action=ingestProposalBatch', { proposals, async: 'true' });
    await openRun('refused');
    await see(text('2 proposals of this run were rejected.'));
    await link('See why').click();
    await see(text('2 rejections'));
    await page.getByLabel('Platform').selectOption('hive');
    await see(text('1 rejection'));
    expect(await page.getByRole('article').innerText()).toMatch(/absent_hive[^]*hive[^]*Run refused · Pipeline lake/);
    await expectAccessible();

    await page.goto('/ui/rejections');
    await page.getByLabel('Pipeline').selectOption('shop');
    await seeNo(link('absent_hive'));
    await link('fruitless').click();
    await see(text('1 proposal of this run was rejected.'));
    await see(text('No run of this name has changed anything'));
  });
}

describe('one server', () => {
  visit(async () => [await startServer()]);
  rollbackAndRejections();
});

describe('Postgres with a separate broker', () => {
  visit(async () => {
    const database = await createDatabase();
    const coordinator = await startServer(['coordinator', '--database-url', database.url]);
    return [database, coordinator, await startServer(['broker', '--coordinator', coordinator.url])];
  });
  rollbackAndRejections();

  it('looks at whole runs, behind the timeseries points', async () => {
    const [table, old, fresh, report] = ['table', 'old', 'fresh', 'report'].map((name) => datasetUrn(`past_${name}`));
    const reads = (urn, ...upstreams) =>
      mcp(urn, 'upstreamLineage', { upstreams: upstreams.map((dataset) => ({ dataset, type: 'TRANSFORMED' })) });
    const start = await inRun('monday', reads(table, old), ...[old, fresh, report].map((urn) => tagsOf(urn)));
    const middle = await inRun('tuesday', tagsOf(old, 'retired'));
    await inRun('tuesday', reads(table, fresh));
    const end = await inRun('tuesday', reads(report, table));
    await server.write(
      ...Array.from({ length: 120 }, (_, at) => mcp(table, 'datasetProfile', { timestampMillis: at })),
    );

    await openEntity(table, { tab: 'history' });
    await see(text('upstream past_fresh added'));
    const asOfOf = async (name) => Number(/asOf=(\d+)/.exec(await link(name).first().getAttribute('href'))[1]);
    const names = ['Just before this run', 'Just before this change', 'View as it was'];
    expect(await Promise.all(names.map(asOfOf))).toEqual([start, middle, end]);
    expect(await text('timeseries points recorded').count()).toBe(0);
    await page.getByLabel('Show timeseries points').click();
    await see(text('100 timeseries points recorded'));

    await openEntity(table, { tab: 'lineage', asOf: middle });
    await see(text('The run tuesday was under way'));
    await expectAccessible();
    await link('Go to its end').click();
    await see(page.locator('.graph').getByText('past_report'));
    await seeNo(text('was under way'));
  });

  it("counts and finds a large run's breaking changes, and offers to ask again when that fails", async () => {
    const tables = Array.from({ length: 150 }, (_, at) => datasetUrn(`large_${at}`));
    await inRun('large', ...tables.map((urn, at) => mcp(urn, 'status', { removed: at >= 148 })));
    await page.route('**/summary', (route) => route.fulfill({ status: 500, json: { detail: 'It broke.' } }), {
      times: 1,
    });
    await openRun('large');
    await page.getByRole('alert').filter({ hasText: 'It broke.' }).getByRole('button', { name: 'Try again' }).click();
    await see(text('2 breaking changes'));
    await page.getByLabel('Only breaking').click();
    await see(link('large_149'));
    expect(await page.getByRole('article').count()).toBe(2);
    await page.getByLabel('Find by name').fill('_148');
    await seeNo(link('large_149'));
    await see(link('large_148'));

    await page.goto('/ui/run');
    await see(text('This address names no run'));
  });

  it('exports a search, and imports the edited file after a preview', async () => {
    const [orders, refunds] = [datasetUrn('sheet_orders'), datasetUrn('sheet_refunds')];
    await inRun('sheets', tagsOf(orders, 'good'), tagsOf(refunds, 'bad'));
    await page.goto('/ui/search?q=sheet');
    await button('Export CSV').click();
    const [download] = await Promise.all([page.waitForEvent('download'), button('Export assets').click()]);
    const csv = readFileSync(await download.path(), 'utf8');
    expect(rowsOf(csv).map(({ name, tags }) => [name, tags])).toEqual([
      ['sheet_orders', 'good'],
      ['sheet_refunds', 'bad'],
    ]);
    await button('Close').click();
    await server.write(mcp(orders, 'editableDatasetProperties', { description: 'Theirs' }));

    const choose = (tags) => {
      const edits = { sheet_orders: { description: '<b>Mine</b>' }, sheet_refunds: { tags } };
      const buffer = Buffer.from(`\ufeffFor review\n\n${edited(csv, edits, { delimiter: '\t' })}`, 'utf16le');
      return page.locator('input[type=file]').setInputFiles({ name: 'assets.csv', mimeType: 'text/csv', buffer });
    };
    await button('Import CSV').click();
    await choose('godo');
    await see(text('Row 5, column “tags”: there is no tag "godo". Did you mean "good"?'));
    expect(await button('Import').isDisabled()).toBe(true);
    await choose('Good');
    await see(text('Choose whose descriptions stand.'));
    await expectAccessible();
    await button("Take the file's").click();
    await see(text('This makes 2 changes to 2 assets'));
    expect(await storedTags(refunds)).toEqual(['bad']);
    await button('Import').click();
    await see(page.getByRole('main').getByText('<b>Mine</b>', { exact: true }));
    await seeNo(page.getByRole('dialog'));
    expect(await storedTags(refunds)).toEqual(['good']);
    await button('Undo').click();
    await see(text('Theirs'));
    expect(await storedTags(refunds)).toEqual(['bad']);
  });

  it('invents no changes after a trim', async () => {
    const urn = datasetUrn('trimmed');
    await inRun('first', tagsOf(urn, 'good'));
    const sequence = await inRun('second', tagsOf(urn, 'good', 'bad'));
    await server.post('/api/v1/trim', { before: String(sequence), force: true });
    for (const open of [() => openRun('second'), () => openEntity(urn, { tab: 'history' })]) {
      await open();
      await see(text('changed; the value before it was trimmed'));
      expect(await text('tag good added').count()).toBe(0);
    }
    expect(await link('Just before this change').count()).toBe(0);
  });
});
