import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { appendFileSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, describe, expect, it } from '@jest/globals';
import type { Browser, BrowserContext, Page } from 'playwright-core';
import { createToken, initAuthFolder } from '#server/auth';
import { launchBrowser, see, seeNo, seriousFindings } from '../support/browser.js';
import { CLIENT, startProvider } from '../support/oidc-provider.js';
import { createDatabase } from '../support/postgres.js';
import { datasetUrn, eventually, mcp, runCli, scratchFolder, startServer } from '../support/server.js';
import { startTlsProxy } from '../support/tls-proxy.js';

const ORDERS = datasetUrn('shop.orders');
const ORDERS_PAGE = `/ui/entity?${new URLSearchParams({ urn: ORDERS })}`;
const SESSION = '__Host-cadastre_session';
const user = (name: string) => `urn:li:corpuser:${name}`;

const accounts: Record<string, object> = {
  ana: { preferred_username: 'ana', name: 'Ana Größe', email: 'ana@example.com', groups: ['stewards'] },
  ben: { preferred_username: 'ben', name: 'Ben', email: 'ben@example.com', groups: ['stewards'] },
  cyd: { preferred_username: 'cyd', groups: ['stewards'] },
  guest: { preferred_username: 'guest', groups: ['visitors'] },
  unverified: { email: 'ana', email_verified: false, groups: ['stewards'] },
};

const folder = scratchFolder();
const authFile = join(folder, 'auth.yml');
const pasted: Record<string, string> = {};
/** Every session and personal token that a test has seen. */
const secrets: string[] = [];
let database, proxy, provider, coordinator, browser: Browser, context: BrowserContext;
let [brokers, servers] = [[], []];

beforeAll(async () => {
  [database, proxy, browser] = await Promise.all([createDatabase(), startTlsProxy(folder), launchBrowser()]);
  provider = await startProvider(`${proxy.url}/auth/callback`, accounts);
  initAuthFolder(folder);
  for (const name of ['root', 'pat']) pasted[name] = createToken(authFile, name, ['admin']);
  const oidc = {
    issuer: provider.url,
    nameClaim: ['preferred_username', 'email'],
    roles: { stewards: ['writer'], analysts: ['reader'] },
    signOn: { clientId: CLIENT.id, label: 'Example ID', groups: { stewards: 'data-stewards' } },
  };
  appendFileSync(authFile, `oidc: ${JSON.stringify(oidc)}\n`);
  const flags = ['--auth', authFile, '--public-url', proxy.url, '--log-level', 'debug'];
  const env = { CADASTRE_OIDC_CLIENT_SECRET: CLIENT.secret };
  coordinator = await startServer(['coordinator', '--database-url', database.url, ...flags], { env });
  const following = ['--coordinator', coordinator.url, '--token-file', join(folder, 'broker.token')];
  brokers = await Promise.all([1, 2].map(() => startServer(['broker', ...following, ...flags])));
  servers = [...brokers, coordinator];
  proxy.targets.push(...brokers.map(({ url }) => url));
  await write(mcp(ORDERS, 'datasetProperties', { name: 'orders' }));
  for (const broker of brokers) await eventually(async () => expect((await broker.get('/ready')).status).toBe(200));
}, 300_000);

afterEach(() => context?.close());

afterAll(async () => {
  await browser?.close();
  await Promise.all(servers.map((server) => server.stop()));
  proxy?.stop();
  provider?.stop();
  await database?.drop();
  rmSync(folder, { recursive: true });
});

const bearer = (token: string) => ({ authorization: `Bearer ${token}` });
const button = (page: Page, name: string | RegExp) => page.getByRole('button', { name, exact: true });
const signOnLink = (page: Page) => page.getByRole('link', { name: 'Sign in with Example ID' });
const editor = (page: Page) => page.getByLabel('Description', { exact: true });
const asPage = (secret: string, name: string) => ({
  cookie: `${SESSION}=${secret}`,
  'cadastre-actor': encodeURIComponent(user(name)),
});

async function write(...proposals: object[]) {
  expect((await coordinator.post('/api/v1/proposals', proposals, bearer(pasted.root))).status).toBe(200);
}

async function aspectsOf(urn: string) {
  return (await coordinator.get(`/api/v1/entities/${encodeURIComponent(urn)}`, bearer(pasted.root))).body.aspects;
}

/** The status of a read on each server. */
async function statuses(headers: object) {
  const read = (server) => server.get(`/api/v1/entities/${encodeURIComponent(ORDERS)}`, headers);
  return (await Promise.all(servers.map(read))).map(({ status }) => status);
}

async function newProfile() {
  await context?.close();
  context = await browser.newContext({ baseURL: proxy.url, ignoreHTTPSErrors: true, locale: 'en-US' });
  context.setDefaultTimeout(60_000);
  return context;
}

const newBrowser = async () => (await newProfile()).newPage();

async function logIn(page: Page, account: string) {
  await page.getByLabel('Account').fill(account);
  await button(page, 'Continue').click();
}

async function sessionCookie() {
  const cookie = (await context.cookies()).find(({ name }) => name === SESSION);
  if (cookie) secrets.push(cookie.value);
  return cookie;
}

/** The whole flow with the browser's cookies, but without a page, which costs far more. */
async function visitProvider(account: string, query = {}) {
  const form = await context.request.get('/auth/sign-in', { params: query });
  return context.request.post(form.url(), { form: { account } });
}

/** In a new profile. Gives the session's secret. */
async function signIn(account: string) {
  await newProfile();
  await visitProvider(account);
  return (await sessionCookie()).value;
}

async function open(path = '/ui/tokens') {
  const page = await context.newPage();
  await page.goto(path);
  return page;
}

async function startDescribing(page: Page, text: string) {
  await button(page, 'Edit description').click();
  await editor(page).fill(text);
}

const expireSessions = () =>
  database.query(`UPDATE credentials SET expires_at = $1 WHERE kind = 'session'`, [Date.now()]);

describe('a browser, behind a TLS proxy in front of two brokers', () => {
  it('signs in, returns to its page, edits as itself, and signs out of every tab and server', async () => {
    const page = await newBrowser();
    await page.goto(`${ORDERS_PAGE}#top`);
    await see(signOnLink(page));
    expect(await seriousFindings(page)).toEqual([]);
    await signOnLink(page).click();
    await logIn(page, 'ana');
    await startDescribing(page, 'By Ana.');
    expect(page.url()).toBe(`${proxy.url}${ORDERS_PAGE}#top`);
    await button(page, 'Save').click();
    await seeNo(editor(page));
    const history = await brokers[0].get(`/api/v1/changes?urn=${encodeURIComponent(ORDERS)}`, bearer(pasted.root));
    expect(history.body.changes.at(-1)).toMatchObject({ aspectName: 'editableDatasetProperties', actor: user('ana') });

    const cookie = await sessionCookie();
    expect(cookie).toMatchObject({ httpOnly: true, secure: true, sameSite: 'Lax' });
    expect(await page.evaluate('document.cookie + JSON.stringify([localStorage, sessionStorage])')).not.toContain(
      cookie.value,
    );
    const copied = { cookie: `${SESSION}=${cookie.value}` };
    expect(await statuses(copied)).toEqual([200, 200, 200]);
    expect(await statuses({ cookie: `cadastre_session=${cookie.value}` })).toEqual([401, 401, 401]);
    // The broker asks the coordinator for the first, and forwards the second.
    for (const path of ['/api/v1/changes', '/api/v1/subscriptions']) {
      const { status, headers } = await brokers[1].get(path, copied);
      expect([status, headers.get('cache-control')]).toEqual([200, 'no-store']);
    }

    const second = await context.newPage();
    await second.goto(ORDERS_PAGE);
    await startDescribing(second, 'Left open.');
    await button(page, /^Sign out/).click();
    for (const tab of [page, second]) await see(signOnLink(tab));
    expect(await second.evaluate('sessionStorage.length')).toBe(0);
    expect(await statuses(copied)).toEqual([401, 401, 401]);
    expect(await sessionCookie()).toBeUndefined();
    // The provider still remembers Ana, and must not let the next person in as her.
    await signOnLink(page).click();
    await see(page.getByLabel('Account'));
  });

  it('is refused once its session has expired, and keeps what was typed through a new sign-in', async () => {
    const secret = await signIn('ana');
    const page = await open(ORDERS_PAGE);
    await startDescribing(page, 'Typed before lunch.');
    await page.evaluate('window.neverReloaded = true');
    await expireSessions();
    expect(await statuses(asPage(secret, 'ana'))).toEqual([401, 401, 401]);
    await button(page, 'Save').dispatchEvent('click');
    await see(page.getByRole('heading', { name: 'Your session has ended' }));
    expect(await seriousFindings(page)).toEqual([]);
    await signOnLink(page).click();
    await seeNo(signOnLink(page));
    await button(page, 'Save').click();
    await seeNo(editor(page));
    expect((await aspectsOf(ORDERS)).editableDatasetProperties.value.description).toBe('Typed before lunch.');
    expect(await page.evaluate('window.neverReloaded')).toBe(true);
    await eventually(() => expect(context.pages()).toHaveLength(1));
  });

  it.each([
    ['a session', 'ben', () => context.clearCookies({ domain: 'localhost' }).then(() => visitProvider('ben'))],
    [
      'a pasted token',
      'pat',
      (page: Page) => page.evaluate((token) => localStorage.setItem('cadastre.token', token), pasted.pat),
    ],
  ])(
    'never writes as the next person, who has %s, from a tab that has missed the change',
    async (_how, next, change) => {
      await signIn('ana');
      const page = await open();
      await see(page.getByText('You have no tokens'));
      await page.getByLabel('What it is for').fill('left open');
      await change(page);
      const posted = page.waitForResponse(
        (reply) => reply.url().endsWith('/tokens') && reply.request().method() === 'POST',
      );
      await button(page, 'Make a token').click();
      expect((await posted).status()).toBe(401);
      await see(button(page, `Sign out ${next}`));
      expect(await database.query(`SELECT FROM credentials WHERE name = 'left open'`)).toEqual([]);
    },
  );

  it('takes a pasted token, and signs its other tabs out', async () => {
    const page = await newBrowser();
    const second = await context.newPage();
    for (const tab of [second, page]) await tab.goto('/ui/tokens');
    await page.getByText('Use a token').click();
    await page.getByLabel('Token').fill(pasted.pat);
    await page.keyboard.press('Enter');
    await see(second.getByText('Personal tokens need single sign-on'));
    await button(page, 'Sign out pat').click();
    await see(signOnLink(second));
  });
});

describe('refusals', () => {
  /** Goes as far as the provider's answer, which the browser is kept from delivering. */
  async function answerFor(page: Page) {
    await page.goto('/auth/sign-in');
    const [attempt] = (await context.cookies()).filter(({ name }) => name.includes('attempt'));
    await context.clearCookies({ name: attempt.name });
    await logIn(page, 'ana');
    await see(page.getByText('was not begun in this browser'));
    return { url: new URL(page.url()), attempt };
  }

  it('of an answer in another browser, with a wrong state, or with a code that has been used', async () => {
    const page = await newBrowser();
    const { url, attempt } = await answerFor(page);
    expect(await seriousFindings(page)).toEqual([]);
    await context.addCookies([attempt]);
    const wrong = new URL(url);
    wrong.searchParams.set('state', 'wrong');
    expect((await page.goto(wrong.href)).status()).toBe(400);
    expect(await sessionCookie()).toBeUndefined();

    await page.goto(url.href);
    await see(button(page, 'Sign out ana'));
    await context.clearCookies({ name: SESSION });
    expect((await page.goto(url.href)).status()).toBe(400);
    await context.addCookies([attempt]);
    expect((await page.goto(url.href)).status()).toBe(401);
    await see(page.getByText('invalid_grant'));
    expect(await sessionCookie()).toBeUndefined();
  });

  it("of a code with another attempt's state", async () => {
    const page = await newBrowser();
    const { url } = await answerFor(page);
    const begun = await fetch(`${brokers[0].url}/auth/sign-in`, { redirect: 'manual' });
    url.searchParams.set('state', new URL(begun.headers.get('location')).searchParams.get('state'));
    const cookie = begun.headers.getSetCookie()[0].split(';')[0];
    const { status, text } = await brokers[1].get(url.pathname + url.search, { cookie });
    expect([status, text]).toEqual([401, expect.stringContaining('invalid_grant')]);
  });

  it.each([
    ['guest', 403, 'has no role in this catalog'],
    ['unverified', 401, 'its email is not verified'],
    ['<b>nobody', 401, 'access_denied: &#60;b&#62;nobody'],
  ])('of %s', async (account, status, reason) => {
    await newProfile();
    const refusal = await visitProvider(account);
    expect([refusal.status(), await refusal.text()]).toEqual([status, expect.stringContaining(reason)]);
    expect(await sessionCookie()).toBeUndefined();
    expect(await aspectsOf(user('guest'))).toBeUndefined();
    expect(coordinator.output.stderr).toContain('oidc.roles gives none to \\"visitors\\"');
  });

  it('of a post from another site, or from another origin of this one, and of a way back to another site', async () => {
    const page = await newBrowser();
    expect((await visitProvider('ana', { return: `${provider.url}/ui` })).url()).toBe(`${proxy.url}/`);
    const secret = (await sessionCookie()).value;
    const form = `<form method="post" action="${proxy.url}/api/v1/sign-out"><button>Post</button></form>`;
    const other = createServer((_request, reply) => reply.writeHead(200, { 'content-type': 'text/html' }).end(form));
    await once(other.listen(0, '127.0.0.1'), 'listening');
    try {
      for (const host of ['localhost', '127.0.0.1']) {
        await page.goto(`http://${host}:${other.address().port}`);
        const [refusal] = await Promise.all([page.waitForResponse(/sign-out/), button(page, 'Post').click()]);
        expect(refusal.status()).toBe(403);
      }
    } finally {
      other.close().closeAllConnections();
    }
    const post = async (headers: object) =>
      (await brokers[0].post('/api/v1/proposals', [mcp(ORDERS, 'status', { removed: false })], headers)).status;
    const own = asPage(secret, 'ana');
    // A browser that sends no Sec-Fetch-Site is stopped by the missing header.
    expect(await post({ cookie: own.cookie })).toBe(403);
    expect(await post({ ...own, 'sec-fetch-site': 'same-site' })).toBe(403);
    expect(await post(own)).toBe(200);
  });
});

describe('a person', () => {
  it('gets a profile and groups, and keeps what others wrote', async () => {
    expect((await aspectsOf(user('ana'))).corpUserInfo.value).toMatchObject({
      displayName: 'Ana Größe',
      email: 'ana@example.com',
    });
    const info = { active: false, displayName: 'From the directory', title: 'Analyst' };
    await write(
      mcp(user('ben'), 'corpUserInfo', info),
      mcp(user('ben'), 'groupMembership', { groups: ['urn:li:corpGroup:chess'] }),
    );
    await signIn('ben');
    const { corpUserInfo, groupMembership } = await aspectsOf(user('ben'));
    expect(corpUserInfo.value).toEqual({ ...info, fullName: 'Ben', email: 'ben@example.com' });
    expect(groupMembership.value.groups).toEqual(['urn:li:corpGroup:chess', 'urn:li:corpGroup:data-stewards']);
    accounts.ben = { ...accounts.ben, groups: ['analysts'] };
    await signIn('ben');
    const after = await aspectsOf(user('ben'));
    expect([after.corpUserInfo, after.groupMembership.value.groups]).toEqual([
      corpUserInfo,
      ['urn:li:corpGroup:chess'],
    ]);
  });

  it('makes a token in the app, uses it from the command line, and revokes it, which ends its stream', async () => {
    await signIn('ana');
    const page = await open();
    await page.getByLabel('What it is for').fill('<i>laptop</i>');
    await button(page, 'Make a token').click();
    const token = await page.getByRole('status').locator('code').textContent();
    secrets.push(token);
    await see(page.getByRole('heading', { name: '<i>laptop</i>' }));
    expect(await seriousFindings(page)).toEqual([]);
    const { stdout } = await runCli(['get', ORDERS, '--server', brokers[0].url, '--token', token]);
    expect(stdout).toContain('datasetProperties');
    const basic = (name: string) => ({ authorization: `Basic ${btoa(`${name}:${token}`)}` });
    expect([await statuses(basic('ana')), await statuses(basic('ben'))]).toEqual([
      [200, 200, 200],
      [401, 401, 401],
    ]);
    const stream = await fetch(`${coordinator.url}/api/v1/changes?tail&limit=1`, {
      headers: { ...bearer(token), accept: 'text/event-stream' },
    });

    await page.reload();
    await see(page.getByText('used just now'));
    await button(page, 'Revoke').click();
    await button(page, 'Revoke for good').click();
    await see(page.getByText('You have no tokens'));
    expect(await statuses(bearer(token))).toEqual([401, 401, 401]);
    await write(mcp(datasetUrn('after_revoking'), 'status', { removed: false }));
    const events = await stream.text();
    expect(events).toContain('may have been revoked');
    expect(events).not.toContain('after_revoking');
  });

  it('has tokens that never do more than the person may', async () => {
    const secret = await signIn('cyd');
    const make = (headers: object, days = 1) => brokers[0].post('/api/v1/tokens', { name: 'script', days }, headers);
    const { id, token } = (await make(asPage(secret, 'cyd'))).body;
    secrets.push(token);
    const rights = async () => {
      const { actor, actions, operations } = (await brokers[1].get(`/api/v1/whoami?urn=${ORDERS}`, bearer(token))).body;
      return [actor, ...actions, ...operations];
    };
    expect(await rights()).toEqual([user('cyd'), 'READ', 'WRITE']);
    const refused = [make(bearer(token)), make(bearer(pasted.root)), make(asPage(secret, 'cyd'), 366)];
    expect((await Promise.all(refused)).map(({ status }) => status)).toEqual([403, 404, 400]);
    const listed = (await brokers[1].get('/api/v1/tokens', bearer(token))).body.tokens;
    expect(Object.keys(listed[0])).toEqual(['id', 'name', 'createdAt', 'expiresAt', 'usedAt']);

    // Another account of the same name is neither the token's owner nor the source of its groups.
    accounts.namesake = { preferred_username: 'cyd', groups: ['analysts'] };
    const namesake = asPage(await signIn('namesake'), 'cyd');
    expect((await brokers[0].request('DELETE', `/api/v1/tokens/${id}`, undefined, namesake)).status).toBe(404);
    expect(await rights()).toEqual([user('cyd'), 'READ', 'WRITE']);

    accounts.cyd = { ...accounts.cyd, groups: ['analysts'] };
    await signIn('cyd');
    expect(await rights()).toEqual([user('cyd'), 'READ']);
    accounts.cyd = { ...accounts.cyd, groups: [] };
    await newProfile();
    expect((await visitProvider('cyd')).status()).toBe(403);
    expect(await rights()).toEqual([user('cyd')]);

    const endAll = (who: string) =>
      brokers[0].request('DELETE', `/api/v1/sign-ins/${user('cyd')}`, undefined, bearer(who));
    expect((await endAll(token)).status).toBe(403);
    expect((await endAll(pasted.root)).body).toEqual({ sessions: 3, tokens: 1 });
    expect(await statuses(bearer(token))).toEqual([401, 401, 401]);
  });
});

it("keeps secrets and their hashes out of the change log, an export and the servers' logs", async () => {
  const secret = await signIn('ana');
  const hashOf = (text: string) => createHash('sha256').update(text).digest('hex');
  const shown = await Promise.all(
    ['/api/v1/export', '/sync/delta?after=0&limit=10000'].map((path) => coordinator.get(path, bearer(pasted.root))),
  );
  for (const { text } of shown) expect(text).toContain('Ana Größe');
  const own = await brokers[0].get('/sync/credential', bearer(secret));
  const texts = [...shown, own].map(({ text }) => text).concat(servers.map(({ output }) => output.stderr));
  const hidden = [CLIENT.secret, ...secrets, ...secrets.map(hashOf)];
  expect(hidden.filter((each) => texts.some((text) => text.includes(each)))).toEqual([]);
  const stored = JSON.stringify(await database.query('SELECT * FROM credentials'));
  expect([stored.includes(hashOf(secret)), stored.includes(secret)]).toEqual([true, false]);
});

it('lets a session go on reading while the coordinator is down, and says that a sign-out failed', async () => {
  const secret = await signIn('ana');
  const page = await open();
  await see(page.getByText('You have no tokens'));
  expect(await statuses(bearer(secret))).toEqual([200, 200, 200]);
  await coordinator.stop();
  servers = brokers;
  expect(await statuses(bearer(secret))).toEqual([200, 200]);
  expect(await statuses(bearer(`cadastre_session_${'a'.repeat(43)}`))).toEqual([503, 503]);
  await button(page, /^Sign out/).click();
  await see(page.getByRole('heading', { name: 'You are still signed in' }));
});
