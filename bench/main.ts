// `npm run bench`: Cadastre and each baseline in turn, on one real Postgres. docs/performance.md has the method.
import { InvalidArgumentError, program } from 'commander';
import { startPostgres } from '../scripts/services/postgres.js';
import { installClient } from '../test/support/datahub.js';
import { SHARED_POSTGRES } from '../test/support/postgres.js';
import { measureAssets } from './assets.js';
import { measureClient, measureLite } from './client.js';
import { measureFloor } from './floor.js';
import { measureLineageEvents } from './lineage-events.js';
import { measureMirror } from './mirror.js';
import { measureNightly } from './nightly.js';
import { measureQuestions } from './questions.js';
import { measureCatalog, measureRestart } from './reads.js';
import { asJson, asText } from './report.js';
import { measureScale } from './scale.js';
import { measureSearchable } from './searchable.js';
import { measureSubscriptions } from './subscriptions.js';
import { percentile } from './timing.js';
import { measureKafka, measureSingles, type Figures } from './writes.js';

function multipleOf(step: number): (text: string) => number {
  return (text) => {
    if (Number(text) > 0 && Number(text) % step === 0) return Number(text);
    throw new InvalidArgumentError(`It must be a positive multiple of ${step}.`);
  };
}

const options = program
  .option('--json', 'print only the ratios, as one JSON object')
  .option('--size <aspects>', 'the small catalog; the large one is ten times this', multipleOf(10_000), 100_000)
  .option('--repeats <count>', 'rounds to take the median of', multipleOf(1), 3)
  .option('--only <parts>', 'some of the parts, separated by commas', (text) => text.split(','))
  .option('--against <folder>', 'another built checkout, to run the part `nightly` on too')
  .parse()
  .opts<{ json?: true; size: number; repeats: number; only?: string[]; against?: string }>();

const { size } = options;
const PARTS: Record<string, () => Promise<Figures>> = {
  floor: () => measureFloor(size),
  searchable: () => measureSearchable(size),
  small: () => measureCatalog(size, 'small'),
  nightly: () => measureNightly(size, options.against),
  singles: () => measureSingles(size / 5),
  subscriptions: () => measureSubscriptions(size),
  openlineage: () => measureLineageEvents(size),
  kafka: () => measureKafka(size),
  restart: measureRestart,
  client: () => installClient('datahub').then(() => measureClient(size / 2)),
  lite: () => installClient('datahub-lite').then(() => measureLite(size / 2)),
  ask: () => measureQuestions(size * 10),
  assets: () => measureAssets(size * 10),
  scale: () => measureScale(size * 10),
  mirror: () => measureMirror(size * 10),
  large: async () =>
    Object.fromEntries(
      Object.entries(await measureCatalog(size * 10, 'large')).map(([name, value]) => [`large.${name}`, value]),
    ),
};

/** These take the longest, and run only if `--only` names them. */
const ON_REQUEST = ['lite', 'openlineage', 'scale'];
const chosen = options.only ?? Object.keys(PARTS).filter((name) => !ON_REQUEST.includes(name));

const unknown = chosen.find((name) => !Object.hasOwn(PARTS, name));
if (unknown !== undefined) program.error(`there is no part "${unknown}": choose from ${Object.keys(PARTS).join(', ')}`);

const samples = new Map<string, number[]>();
const postgres = await startPostgres();
process.env[SHARED_POSTGRES] = postgres.url;
try {
  for (let round = 1; round <= options.repeats; round++) {
    for (const [part, measure] of Object.entries(PARTS).filter(([name]) => chosen.includes(name))) {
      console.error(`round ${round} of ${options.repeats}: ${part}`);
      for (const [name, value] of Object.entries(await measure())) {
        console.error(`  ${name} ${Number(value.toPrecision(3))}`);
        samples.set(name, [...(samples.get(name) ?? []), value]);
      }
    }
  }
} finally {
  await postgres.stop();
}

const medians = Object.fromEntries([...samples].map(([name, values]) => [name, percentile(values, 50)]));
console.log(options.json ? asJson(medians) : asText(medians));
