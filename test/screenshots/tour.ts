import type { Locator, Page } from 'playwright-core';
import { entityTypeOf } from '#base/urn';

const QUIET_MS = 120;
const address = (page: string, params: Record<string, string>) => `/ui/${page}?${new URLSearchParams(params)}`;

/** Opens each page of the app, and each tab of these entities. Yields the kind of view that is open. */
export async function* tour(page: Page, get, urns: string[]): AsyncGenerator<string> {
  const settled = watchRequests(page);
  async function open(path: string) {
    await page.goto(path);
    await settled();
  }

  for (const [kind, path] of Object.entries(await pagesOf(get))) {
    await open(path);
    yield kind;
  }
  await page.getByRole('combobox').fill('cust');
  await settled();
  yield 'suggestions';

  for (const urn of urns) {
    await open(address('entity', { urn }));
    const tabs = page.getByRole('navigation', { name: 'Sections' }).getByRole('link');
    for (const label of await tabs.allInnerTexts()) {
      await tabs.getByText(label, { exact: true }).click();
      await settled();
      const kind = `${entityTypeOf(urn)}-${label.toLowerCase().replaceAll(' ', '-')}`;
      yield kind;
      for (const [name, control] of Object.entries(statesOf(page)[kind] ?? {})) {
        if ((await control.count()) === 0 || (await control.first().isDisabled())) continue;
        await use(control.first());
        await settled();
        yield `${kind}-${name}`;
        await page.keyboard.press('Escape');
      }
    }
  }
}

/** The controls that lead to further views of a tab, in the order in which they are used. None of them writes. */
function statesOf(page: Page): Record<string, Record<string, Locator>> {
  const button = (name: string | RegExp) => page.getByRole('button', { name, exact: true });
  return {
    'dataset-schema': {
      column: page.getByRole('cell').locator('button.strong'),
      picker: button('Add owner'),
      editor: button('Edit description'),
    },
    'dataset-lineage': { column: page.getByLabel('Column', { exact: true }), impact: button('Impact') },
    'dataset-aspects': { open: button(/^Upstream lineage/) },
    'dataset-history': { details: button(/^\d+ details$/), past: page.getByRole('link', { name: 'View as it was' }) },
  };
}

async function pagesOf(get): Promise<Record<string, string>> {
  const [run] = (await get('/api/v1/runs?limit=1')).runs;
  const [platform] = (await get('/api/v1/browse')).groups.sort((a, b) => b.count - a.count);
  return {
    home: '/',
    search: '/ui/search',
    'search-results': address('search', { q: 'customer' }),
    'search-nothing': address('search', { q: 'zzzzqqqq' }),
    browse: '/ui/browse',
    ...(platform && { 'browse-platform': address('browse', { path: platform.id }) }),
    domains: '/ui/domains',
    glossary: '/ui/glossary',
    runs: '/ui/runs',
    ...(run && { run: address('run', { id: run.runId }) }),
    ...(run && { 'run-rollback': address('run', { id: run.runId, rollback: 'true' }) }),
    rejections: '/ui/rejections',
    checks: '/ui/checks',
    model: '/ui/model',
    'model-entity': address('model', { entity: 'dataset', aspect: 'schemaMetadata' }),
    'no-such-page': '/ui/nowhere',
  };
}

async function use(control: Locator) {
  if (await control.evaluate(({ tagName }) => tagName === 'SELECT')) await control.selectOption({ index: 1 });
  else await control.click();
}

/** Gives a function that waits until the page has all that it asked for. The feed's long poll never ends. */
function watchRequests(page: Page): () => Promise<void> {
  const pending = new Set<unknown>();
  let lastEvent = 0;
  const finish = (request: unknown) => {
    pending.delete(request);
    lastEvent = Date.now();
  };
  page.on('request', (request) => /[?&]wait=[1-9]/.test(request.url()) || pending.add(request));
  page.on('requestfinished', finish).on('requestfailed', finish);
  page.on('domcontentloaded', () => pending.clear());
  return async () => {
    lastEvent = Date.now();
    do {
      await page.waitForTimeout(QUIET_MS / 4);
      await page.getByRole('status', { name: 'Loading' }).first().waitFor({ state: 'detached' });
    } while (pending.size > 0 || Date.now() - lastEvent < QUIET_MS);
  };
}

/** What is wrong with the open view, as far as a program can tell. */
export function flawsOf(page: Page): Promise<string[]> {
  return page.evaluate(() => {
    const root = document.documentElement;
    const panels = [...document.querySelectorAll<HTMLElement>('main .panel:not(.graph)')];
    const spills = (panel: HTMLElement) =>
      panel.scrollWidth > panel.clientWidth + 1 && getComputedStyle(panel).overflowX === 'visible';
    const isSqueezed = (text: HTMLElement) =>
      text.clientWidth > 1 &&
      text.clientWidth < 48 &&
      text.innerText.length > 12 &&
      (text.scrollWidth > text.clientWidth || text.clientHeight > 60);
    const texts = [...document.querySelectorAll<HTMLElement>('main :is(h1, h2, .grow, .preview-name):not(.graph *)')];
    return [
      ...texts.filter(isSqueezed).map(({ innerText }) => `a text has no room: ${innerText.slice(0, 40)}`),
      ...(root.scrollWidth > root.clientWidth ? ['the page scrolls sideways'] : []),
      ...panels.filter(spills).map(({ innerText }) => `a panel spills over: ${innerText.slice(0, 40)}`),
      ...[...document.querySelectorAll<HTMLElement>('[role=alert]')].map(
        ({ innerText }) => `an error shows: ${innerText}`,
      ),
    ];
  });
}
