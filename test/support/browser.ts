import { createRequire } from 'node:module';
import { readFileSync } from 'node:fs';
import { chromium, type Browser, type BrowserContextOptions, type Locator, type Page } from 'playwright-core';
import { findProgram } from '../../scripts/services/prerequisite.js';
import { eventually } from './server.js';

const TIMEOUT_MS = 60_000;
const AXE = readFileSync(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8');

export function launchBrowser(): Promise<Browser> {
  return chromium.launch({
    executablePath: findProgram('chromium', 'Chromium (on Debian: apt-get install chromium)'),
    args: ['--disable-gpu', '--disable-quic', '--disable-background-networking', '--disable-component-update'],
  });
}

export interface Visit {
  readonly page: Page;
  /** Console errors, which include violations of the page's policy; uncaught errors; dialogs; and requests to other origins. */
  readonly problems: string[];
}

/** A browser profile of its own, signed in if a token is given. */
export async function startVisit(
  browser: Browser,
  baseURL: string,
  token?: string,
  options: BrowserContextOptions = {},
): Promise<Visit> {
  const localStorage = token ? [{ name: 'cadastre.token', value: token }] : [];
  const storageState = { cookies: [], origins: [{ origin: baseURL, localStorage }] };
  const page = await browser.newPage({
    baseURL,
    storageState,
    locale: 'en-US',
    viewport: { width: 1360, height: 900 },
    ...options,
  });
  page.setDefaultTimeout(TIMEOUT_MS);
  const problems: string[] = [];
  page.on('console', (message) => message.type() === 'error' && problems.push(message.text()));
  page.on('pageerror', (error) => problems.push(error.message));
  page.on('dialog', (dialog) => problems.push(`a dialog opened: ${dialog.message()}`) && dialog.dismiss());
  page.on(
    'request',
    (request) => new URL(request.url()).origin === baseURL || problems.push(`asked for ${request.url()}`),
  );
  return { page, problems };
}

/** Answers 500 to each API request whose address or body matches, until `mend`. */
export async function failRequests({ page, problems }: Visit, pattern: RegExp) {
  await page.route('**/api/**', (route) =>
    pattern.test(`${route.request().url()} ${route.request().postData()}`)
      ? route.fulfill({ status: 500, json: { detail: 'It broke.' } })
      : route.fallback(),
  );
  const retry = page.getByRole('button', { name: 'Try again' }).first();
  return {
    retry,
    /** Lets requests through again, and uses each retry until `loaded` shows. Their console errors are no problem. */
    async mend(loaded: Locator) {
      await page.unrouteAll({ behavior: 'wait' });
      await eventually(async () => {
        if (await retry.isVisible()) await retry.click({ timeout: 5000 });
        if ((await retry.isVisible()) || !(await loaded.first().isVisible()))
          throw new Error('the page has not recovered');
      });
      problems.push(...problems.splice(0).filter((problem) => !problem.includes('status of 500')));
    },
  };
}

export const see = (locator: Locator) => locator.first().waitFor();
export const seeNo = (locator: Locator) => locator.waitFor({ state: 'detached' });

/** What axe-core rates serious or critical, once nothing is loading. */
export async function seriousFindings(page: Page): Promise<string[]> {
  await seeNo(page.getByRole('status', { name: 'Loading' }).first());
  if (!(await page.evaluate('"axe" in window'))) await page.evaluate(AXE);
  const { violations } = await page.evaluate<import('axe-core').AxeResults>(
    'axe.run({ resultTypes: ["violations"], preload: false })',
  );
  return violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`));
}
