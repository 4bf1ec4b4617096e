import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, expect } from '@jest/globals';
import type { Browser, Page } from 'playwright-core';
import { createToken } from '#server/auth';
import { launchBrowser, seriousFindings, startVisit, type Visit } from './browser.js';
import { scratchFolder, startServer } from './server.js';

export const profile = (urn: string, rest = {}) => `/ui/entity?${new URLSearchParams({ urn, ...rest })}`;

const folder = scratchFolder();
const authFile = join(folder, 'auth.yml');
export const tokens = {
  ana: createToken(authFile, 'ana', ['admin']),
  ben: createToken(authFile, 'ben', ['admin']),
  reader: createToken(authFile, 'rita', ['reader']),
  limited: limitedToken(),
};

/** May read only the entities that have `open_` in their URN. */
function limitedToken() {
  const role = "  limited:\n    - { actions: [READ], type: '*', name: '*open_*' }\n";
  writeFileSync(authFile, readFileSync(authFile, 'utf8').replace('roles:\n', `roles:\n${role}`));
  return createToken(authFile, 'limited', ['limited']);
}

export const asBen = { authorization: `Bearer ${tokens.ben}` };

export let server: Awaited<ReturnType<typeof startServer>>;
export let browser: Browser;
export let ana: Visit;
export let page: Page;

/** Serves the demo, or what `flags` say, for this test file, with Ana signed in on `page`. A console error fails the test that caused it. */
export function setUpWebCatalog(flags = ['--demo', '--models', 'examples/models']) {
  beforeAll(async () => {
    server = await startServer(['serve', ...flags, '--auth', authFile], {
      env: { CADASTRE_TOKEN: tokens.ben },
    });
    browser = await launchBrowser();
    ana = await startVisit(browser, server.url, tokens.ana);
    page = ana.page;
  });

  afterEach(() => expect(ana.problems.splice(0)).toEqual([]));

  afterAll(async () => {
    await browser?.close();
    await server?.stop();
    rmSync(folder, { recursive: true });
  });
}

/** Somebody else's write, which the page knows nothing of. */
export async function write(...proposals: object[]) {
  const { status, body } = await server.post('/api/v1/proposals', proposals, asBen);
  expect(status).toBe(200);
  return body.sequence;
}

export async function stored(urn: string, aspect: string) {
  return (await server.get(`/api/v1/entities/${encodeURIComponent(urn)}`, asBen)).body.aspects[aspect]?.value;
}

export const link = (name: string) => page.getByRole('link', { name, exact: true });
export const button = (name: string) => page.getByRole('button', { name, exact: true });
export const heading = (name: string | RegExp) => page.getByRole('heading', { name, exact: true });
export const tab = (name: string) => page.getByRole('navigation', { name: 'Sections' }).getByRole('link', { name });
export const node = (name: string) => page.locator('.graph').getByRole('link', { name, exact: true });
export const expectAccessible = async (on = page) => expect(await seriousFindings(on)).toEqual([]);
