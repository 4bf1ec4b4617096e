import { rmSync } from 'node:fs';
import { afterAll, beforeAll, expect, it } from '@jest/globals';
import { startKafka } from '../../scripts/services/kafka.js';
import { launchBrowser, see, seriousFindings, startVisit } from '../support/browser.js';
import {
  CATALOG,
  described,
  FINANCE,
  inDomain,
  ledger,
  returns,
  salaries,
  writeRoles,
} from '../support/granted-catalog.js';
import { aspectsOf, jsonRecord, kafkaClient, untilReady } from '../support/kafka.js';
import { createDatabase } from '../support/postgres.js';
import { ownerOf } from '../support/proposals.js';
import { datasetUrn, eventually, mcp, scratchFolder, startServer } from '../support/server.js';

const folder = scratchFolder();
const { authFile, tokens, as } = writeRoles(folder);
const model = datasetUrn('fin.ledger', 'dbt');
let kafka, database, server, browser;

beforeAll(async () => {
  [kafka, database, browser] = await Promise.all([startKafka(), createDatabase(), launchBrowser()]);
  const flags = ['--database-url', database.url, '--kafka', kafka.hosts, '--kafka-partitions', '1'];
  server = await startServer(['serve', ...flags, '--auth', authFile, '--kafka-principal', 'stream']);
  const twin = [ownerOf(model, 'olga'), mcp(model, 'siblings', { siblings: [ledger], primary: false })];
  expect((await server.post('/api/v1/proposals', [...CATALOG, ...twin], as('admin'))).status).toBe(200);
  await untilReady(server);
}, 240_000);

afterAll(async () => {
  await Promise.all([browser?.close(), server?.stop()]);
  await Promise.all([kafka?.stop(), database?.drop()]);
  rmSync(folder, { recursive: true });
});

it('takes from Kafka what is in its principal’s domain, and stores the rest as rejections', async () => {
  const records = [inDomain(salaries, FINANCE), described(salaries, 'Sent'), described(returns, 'Sent')];
  await kafkaClient(kafka.hosts).produce(records.map((each) => jsonRecord(each)));
  const descriptionOf = async (urn: string) =>
    (await aspectsOf(server, urn, as('admin'))).datasetProperties.description;
  await eventually(async () => expect(await descriptionOf(returns)).toBe('Sent'));
  expect(await descriptionOf(salaries)).toBe('Money paid');
  const rejectionsFor = async (who: string) => (await server.get('/api/v1/rejections', as(who))).body.rejections;
  const refused = { urn: salaries, code: 'forbidden', source: 'kafka' };
  expect([await rejectionsFor('admin'), await rejectionsFor('fin')]).toMatchObject([[refused, refused], []]);
});

it('lets an owner edit in the browser, under the name that is hers, until she gives it up', async () => {
  const { page, problems } = await startVisit(browser, server.url, tokens.olga);
  const addTag = page.getByRole('button', { name: 'Add tag' });
  const isDenied = () =>
    eventually(async () => expect(await addTag.getAttribute('title')).toMatch(/do not have permission/));
  await page.goto(`/ui/entity?urn=${encodeURIComponent(ledger)}`);
  await isDenied();
  await see(page.getByText('You may edit this asset under its'));
  expect(await seriousFindings(page)).toEqual([]);

  await page.getByRole('link', { name: 'dbt name' }).click();
  await addTag.click();
  await page.getByRole('combobox', { name: /^Find/ }).fill('gold');
  await page.getByRole('option', { name: 'gold' }).click();
  await see(page.getByText('Saved: add the tag “gold”'));
  expect(await aspectsOf(server, model, as('admin'))).toMatchObject({
    globalTags: { tags: [{ tag: 'urn:li:tag:gold' }] },
  });

  await page.getByRole('button', { name: 'Remove olga' }).click();
  await isDenied();
  expect(problems).toEqual([]);
});
