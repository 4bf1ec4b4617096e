import { afterAll, beforeAll, expect, it } from '@jest/globals';
import type { Browser } from 'playwright-core';
import { flawsOf, tour } from '../screenshots/tour.js';
import { launchBrowser, startVisit } from '../support/browser.js';
import { startServer } from '../support/server.js';

let server: Awaited<ReturnType<typeof startServer>>;
let browser: Browser;

beforeAll(async () => {
  server = await startServer(['serve', '--demo']);
  browser = await launchBrowser();
});

afterAll(async () => {
  await browser?.close();
  await server?.stop();
});

it('opens every page and tab of the demo without an error, and each fits a window of 768 px', async () => {
  const { page, problems } = await startVisit(browser, server.url, undefined, {
    viewport: { width: 768, height: 900 },
  });
  const flaws: string[] = [];
  const kinds: string[] = [];
  for await (const kind of tour(page, async (path) => (await server.get(path)).body)) {
    kinds.push(kind);
    for (const flaw of [...problems.splice(0), ...(await flawsOf(page))]) flaws.push(`${page.url()}: ${flaw}`);
  }
  expect(flaws).toEqual([]);
  expect(kinds).toEqual(expect.arrayContaining(['dataset-stats', 'druidTable-table', 'corpGroup-members']));
}, 600_000);
