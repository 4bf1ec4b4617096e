import { afterAll, beforeAll, expect, it } from '@jest/globals';
import { see } from '../support/browser.js';
import { schemaOf, upstreamOf } from '../support/proposals.js';
import { datasetUrn, eventually, mcp } from '../support/server.js';
import {
  asBen,
  button,
  expectAccessible,
  link,
  page,
  profile,
  server,
  setUpWebCatalog,
  write,
} from '../support/web-catalog.js';
import { startReceiver } from '../support/webhook-receiver.js';

const [RAW, REPORT] = [datasetUrn('shop.raw'), datasetUrn('shop.report')];
let receiver: Awaited<ReturnType<typeof startReceiver>>;

setUpWebCatalog(['--webhook-allow', '127.0.0.1']);
beforeAll(async () => {
  receiver = await startReceiver();
  const owners = [{ owner: 'urn:li:corpGroup:sales', type: 'DATAOWNER' }];
  await write(
    schemaOf(RAW, { id: 'int', email: 'text' }),
    upstreamOf(REPORT, RAW),
    mcp(REPORT, 'ownership', { owners }),
    mcp('urn:li:corpuser:ana', 'groupMembership', { groups: ['urn:li:corpGroup:sales'] }),
  );
});
afterAll(() => receiver.close());

async function watch(path: string) {
  await button('Watch').click();
  await page.getByLabel('Webhook URL').fill(receiver.url + path);
  await expectAccessible();
  await button('Start watching').click();
  await see(link('See its deliveries'));
}

it('watches an asset, and shows its deliveries, a failing receiver and the alert on the home page', async () => {
  await page.goto(profile(REPORT));
  await watch('/asset');
  await button('Send a test').click();
  await see(page.getByText('The test arrived.'));
  receiver.answers.set('/asset', (reply) => reply.writeHead(500).end());
  await write(schemaOf(RAW, { id: 'int' }));
  await eventually(() => expect(receiver.at('/asset').at(-1).body.text).toBe('A breaking change to shop.raw'));
  await link('See its deliveries').click();
  await see(page.getByRole('cell', { name: /Waiting after .*: the receiver answered 500/ }));
  await expectAccessible();
  receiver.answers.clear();
  await see(page.getByRole('cell', { name: /Delivered at attempt/ }));
  await button('Remove').click();
  await button('Remove for good').click();
  await see(page.getByText('You watch nothing yet'));

  await link('Home').click();
  const alerts = page.getByRole('region', { name: 'Your alerts' });
  await see(alerts.getByText('column email dropped'));
  await see(alerts.locator(`a[title="${REPORT}"]`));
  await expectAccessible();
});

it('watches a search with its filters', async () => {
  await page.goto('/ui/search?q=shop&type=dataset&filter=platform:urn:li:dataPlatform:postgres');
  await watch('/search');
  expect((await server.get('/api/v1/subscriptions/shop', asBen)).body.filter).toEqual({
    query: 'shop',
    types: ['dataset'],
    filters: ['platform:urn:li:dataPlatform:postgres'],
    breaking: true,
    failedAssertions: true,
    upstream: true,
  });
});
