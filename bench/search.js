// Measures the search index alone, on one thread: node bench/search.js [datasets]
// Times are processor time, so waiting for the disk or for another process does not count.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { buildDocument, searchSchema } from '#core/indexing';
import { compileModel, loadModel } from '#model/registry';
import { createSearchTables, documentStore, searchReader } from '#storage/sqlite/search';

const COUNT = Number(process.argv[2] ?? 100_000);
const BATCH = 1000;
const PLATFORMS = ['snowflake', 'hive', 'kafka', 'postgres', 'bigquery'];
const SYLLABLES = 'ka lo mi ne su ra ti po ven dar cu sto mer or der pay ment in vo ice'.split(' ');

let seed = 1;
const random = (below) => ((seed = (Math.imul(seed, 1103515245) + 12345) >>> 0) >>> 8) % below;
const times = (length, make) => Array.from({ length }, (_, at) => make(at));
const WORDS = times(5000, () => times(2 + random(3), () => SYLLABLES[random(SYLLABLES.length)]).join(''));
/** Early words are far more common than late ones. */
const word = () => WORDS[random(1 + random(1 + random(WORDS.length)))];

function dataset(number, detailed) {
  const [name, platform] = [
    `${word()}_${word()}_${number}`,
    `urn:li:dataPlatform:${PLATFORMS[random(PLATFORMS.length)]}`,
  ];
  const schema = `schema${random(500)}`;
  const key = { platform, name: `db.${schema}.${name}`, origin: 'PROD' };
  const aspects = { datasetKey: key, datasetProperties: { name, description: times(12, word).join(' ') } };
  const details = () => ({
    dataPlatformInstance: { platform },
    status: { removed: false },
    container: { container: `urn:li:container:${schema}` },
    browsePathsV2: { path: [{ id: 'urn:li:container:db' }, { id: `urn:li:container:${schema}` }] },
    globalTags: { tags: [{ tag: `urn:li:tag:t${random(50)}` }] },
    ownership: { owners: [{ owner: `urn:li:corpuser:u${random(300)}` }] },
    schemaMetadata: { fields: times(10, () => ({ fieldPath: `${word()}_${word()}` })) },
  });
  return [
    `urn:li:dataset:(${platform},${key.name},PROD)`,
    new Map(Object.entries({ ...aspects, ...(detailed && details()) })),
  ];
}

function millisecondsOf(work) {
  const before = process.cpuUsage();
  work();
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000;
}

function build(model, file, detailed) {
  const db = new Database(file);
  db.pragma('journal_mode = WAL');
  createSearchTables(db);
  const store = documentStore(db);
  const put = ([urn, aspects]) => store.put(urn, buildDocument(searchSchema(model), urn, aspects));
  let spent = 0;
  for (let at = 0; at < COUNT; at += BATCH) {
    const batch = times(Math.min(BATCH, COUNT - at), (offset) => dataset(at + offset, detailed));
    spent += millisecondsOf(db.transaction(() => batch.forEach(put)));
  }
  const mebibytes = Math.round(
    (db.pragma('page_count', { simple: true }) * db.pragma('page_size', { simple: true })) / 2 ** 20,
  );
  const what = detailed ? 'with 10 columns, owner, tag and container' : 'with a name and a description';
  console.log(`index ${COUNT} datasets ${what}: ${Math.round((COUNT / spent) * 1000)}/s, ${mebibytes} MiB`);
  return db;
}

function measure(what, query) {
  const { total } = query();
  const median = times(9, () => millisecondsOf(query)).sort((a, b) => a - b)[4];
  console.log(`${what}: ${median.toFixed(1)} ms${total ? `, ${total} hits` : ''}`);
}

const folder = mkdtempSync(join(tmpdir(), 'cadastre-bench-'));
try {
  const model = compileModel(loadModel([]).definition);
  build(model, join(folder, 'plain.db'), false).close();
  const reader = searchReader(build(model, join(folder, 'detailed.db'), true), model);
  const search = (text) => () =>
    reader.search({ text, limit: 20, facets: 'default', highlight: true, correctTypos: true }, null);
  const [{ name, urn }] = search('777')().results;
  measure('an exact name', search(name));
  measure('a URN', search(urn));
  measure('a common word', search(WORDS[1]));
  measure('a typo', search(`${WORDS[900]}x`));
  measure('everything', search('*'));
  measure('a filter that tests every document', search('name:*777*'));
  measure('autocomplete of one letter', () => reader.autocomplete({ text: 'k', limit: 10 }, null));
  measure('browsing a platform', () => reader.browse({ path: ['urn:li:dataPlatform:hive'], limit: 100 }, null));
} finally {
  rmSync(folder, { recursive: true });
}
