// `npm run screenshots`: a picture of each kind of view in a running catalog, and what a program can see is wrong with any.
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { program } from 'commander';
import { launchBrowser, startVisit } from '../support/browser.js';
import { sampleEntities } from './samples.js';
import { flawsOf, tour } from './tour.js';

const options = program
  .option('--server <url>', 'a running catalog, which is only read', 'http://127.0.0.1:8080')
  .option('--out <folder>', 'where the pictures go', '.cache/screenshots')
  .option('--width <pixels>', 'of the window', Number, 1280)
  .option('--dark', 'use the dark theme')
  .parse()
  .opts();
const server = new URL(options.server).origin;
const token = process.env.CADASTRE_TOKEN;

async function get(path: string) {
  const reply = await fetch(server + path, { headers: token ? { authorization: `Bearer ${token}` } : {} });
  if (!reply.ok) throw new Error(`${path} answered ${reply.status}: ${await reply.text()}`);
  return reply.json();
}

mkdirSync(options.out, { recursive: true });
const browser = await launchBrowser();
try {
  const { page, problems } = await startVisit(browser, server, token, {
    viewport: { width: options.width, height: 800 },
    colorScheme: options.dark ? 'dark' : 'light',
  });
  // Of the views of one kind, the picture shows the one with the most in it.
  const fullest = new Map<string, number>();
  let views = 0;
  let flaws = 0;
  for await (const kind of tour(page, get, await sampleEntities(get))) {
    views++;
    for (const flaw of [...problems.splice(0), ...(await flawsOf(page))]) {
      console.error(`${page.url()}\n  ${flaw}`);
      flaws++;
    }
    const elements = await page.locator('.profile-body > .stack *').count();
    if (elements <= (fullest.get(kind) ?? -1)) continue;
    fullest.set(kind, elements);
    await page.screenshot({ path: join(options.out, `${kind}.png`), animations: 'disabled' });
  }
  console.log(`${views} views opened, ${flaws} flaws, ${fullest.size} pictures in ${options.out}`);
  if (flaws > 0) process.exitCode = 1;
} finally {
  await browser.close();
}
