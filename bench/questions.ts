import assert from 'node:assert/strict';
import { ASPECTS_A_DATASET, markOf, seeded, urnOf } from './catalog.js';
import type { Found } from './found.js';
import { searchable } from './reads.js';
import { Rig, until } from './rig.js';
import { percentile, timeEach } from './timing.js';
import { batchBodies, sendBatches, type Figures } from './writes.js';

const ROUNDS = 20;
/** Each `_` becomes one of the catalog's few words, which nearly every dataset has. `#` names one dataset. */
const PATTERNS = [
  'How many _s do we have for each _?',
  'What is the total _ by _ and _?',
  'Which _s have no _ in #?',
  'List the _ and _ of every _ with more than 2 _s',
  'Show the average _ of each _ and _, with the _ and its _',
];

/** Questions by words alone, in turn with a broad search, so that noise meets both alike. */
export function measureQuestions(count: number): Promise<Figures> {
  return Rig.with(async (rig) => {
    const datasets = count / ASPECTS_A_DATASET;
    const server = await rig.cadastre('serve', '--database-url', await rig.database());
    await sendBatches(server, batchBodies(count));
    await until('the catalog is searchable', async () => (await searchable(server)) === datasets);

    const random = seeded(2);
    const anyWord = (): string => /\.([a-z]+)_/.exec(urnOf(random(datasets)))?.[1] ?? '';
    const ask = async (pattern: string): Promise<void> => {
      const dataset = random(datasets);
      const question = pattern.replaceAll('_', anyWord).replace('#', markOf(dataset));
      const { results } = await server.call<Found>(`/api/v1/ask?q=${encodeURIComponent(question)}`);
      assert.equal(results.length, 10);
      if (pattern.includes('#')) assert.equal(results[0]?.urn, urnOf(dataset));
    };
    const search = async (): Promise<void> =>
      assert.ok((await server.call<Found>('/api/v1/search?q=customer')).total > datasets / 20);

    for (const pattern of PATTERNS) await ask(pattern);
    const [asks, searches]: [number[], number[]] = [[], []];
    for (let round = 0; round < ROUNDS; round++) {
      searches.push(...(await timeEach(2, search)));
      for (const pattern of PATTERNS) asks.push(...(await timeEach(1, () => ask(pattern))));
    }
    return {
      askP50Ms: percentile(asks, 50),
      askP95Ms: percentile(asks, 95),
      searchBesideAskP50Ms: percentile(searches, 50),
    };
  });
}
