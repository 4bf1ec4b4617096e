import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { launchBrowser, startVisit } from '../support/browser.js';
import { flawsOf, tour } from './tour.js';

const { values } = parseArgs({
  options: {
    server: { type: 'string', default: 'http://127.0.0.1:8080' },
    out: { type: 'string', default: '.cache/screenshots' },
    width: { type: 'string', default: '1280' },
    dark: { type: 'boolean', default: false },
  },
});
const server = new URL(values.server).origin;
const token = process.env.CADASTRE_TOKEN;

async function get(path: string) {
  const reply = await fetch(server + path, { headers: token ? { authorization: `Bearer ${token}` } : {} });
  if (!reply.ok) throw new Error(`${path} answered ${reply.status}: ${await reply.text()}`);
  return reply.json();
}

mkdirSync(values.out, { recursive: true });
const browser = await launchBrowser();
try {
  const { page, problems } = await startVisit(browser, server, token, {
    viewport: { width: Number(values.width), height: 800 },
    colorScheme: values.dark ? 'dark' : 'light',
  });
  // Of the views of one kind, the picture shows the one with the most in it.
  const fullest = new Map<string, number>();
  let views = 0;
  let flaws = 0;
  for await (const kind of tour(page, get)) {
    views++;
    for (const flaw of [...problems.splice(0), ...(await flawsOf(page))]) {
      console.error(`${page.url()}\n  ${flaw}`);
      flaws++;
    }
    const length = await page.locator('.profile-body > .stack *').count();
    if (length <= (fullest.get(kind) ?? -1)) continue;
    fullest.set(kind, length);
    await page.screenshot({ path: join(values.out, `${kind}.png`), animations: 'disabled' });
  }
  console.log(`${views} views opened, ${flaws} flaws, ${fullest.size} pictures in ${values.out}`);
  if (flaws > 0) process.exitCode = 1;
} finally {
  await browser.close();
}
