/** What merging costs: the same queries by asset and by name, on a catalog in which dbt builds many of the tables. */
import assert from 'node:assert/strict';
import { ASPECTS_A_DATASET, HUB_REACH, markOf, mcpOf, seeded, urnOf, valuesOf, type Aspect } from './catalog.js';
import type { Found } from './found.js';
import { newBroker } from './reads.js';
import { Rig, type Running } from './rig.js';
import { percentile, timeEach } from './timing.js';
import { ingestRate, type Figures } from './writes.js';

/** With the models that build them, five tables have seven names. */
const NAMES_A_TABLE = 7 / 5;
const TABLES_A_REQUEST = 7;

const modelOf = (table: number): string => urnOf(table).replace(/dataPlatform:\w+/, 'dataPlatform:dbt');
const hasModel = (table: number): boolean => table % 2 === 1 && modelOf(table) !== urnOf(table);
const namesAmong = (tables: number): number =>
  tables + Array.from({ length: tables }, (_, table) => table).filter(hasModel).length;

/** As dbt's connector has it: the model reads the table's upstreams, and the table is a copy of the model. */
function aspectsOf(table: number): Aspect[] {
  const values = valuesOf(table);
  const under = (urn: string, changed: object = {}): Aspect[] =>
    Object.entries({ ...values, ...changed }).map(([aspectName, value]) => ({
      urn,
      aspectName,
      value: JSON.stringify(value),
    }));
  if (!hasModel(table)) return under(urnOf(table));
  return [
    ...under(modelOf(table), { dataPlatformInstance: { platform: 'urn:li:dataPlatform:dbt' } }),
    ...under(urnOf(table), { upstreamLineage: { upstreams: [{ dataset: modelOf(table), type: 'COPY' }] } }),
  ];
}

function bodiesOf(tables: number): Buffer[] {
  return Array.from({ length: Math.ceil(tables / TABLES_A_REQUEST) }, (_, request) => {
    const group = Array.from({ length: TABLES_A_REQUEST }, (_, at) => request * TABLES_A_REQUEST + at);
    const proposals = group.filter((table) => table < tables).flatMap(aspectsOf);
    return Buffer.from(JSON.stringify({ proposals: proposals.map(mcpOf), async: 'true' }));
  });
}

export function measureAssets(count: number): Promise<Figures> {
  return Rig.with(async (rig) => {
    const tables = Math.ceil(count / ASPECTS_A_DATASET / NAMES_A_TABLE);
    const coordinator = await rig.cadastre('coordinator', '--database-url', await rig.database());
    await ingestRate(coordinator, bodiesOf(tables), namesAmong(tables) * ASPECTS_A_DATASET);
    return queryTimes((await newBroker(rig, coordinator)).broker, tables);
  });
}

async function queryTimes(broker: Running, tables: number): Promise<Figures> {
  const search = (text: string, merge: boolean): Promise<Found> =>
    broker.call(`/api/v1/search?q=${text}&merge=${merge}`);
  assert.equal((await search('*&type=dataset', true)).total, tables);
  assert.equal((await search('*&type=dataset', false)).total, namesAmong(tables));

  const hub = `${encodeURIComponent(urnOf(0))}?limit=20000`;
  const reached = Math.min(tables, HUB_REACH);
  const namesReached = namesAmong(reached);
  const lineage = async (merge: boolean): Promise<void> => {
    const { nodes } = await broker.call<{ nodes: unknown[] }>(`/api/v1/lineage/${hub}&merge=${merge}`);
    assert.equal(nodes.length, merge ? reached : namesReached);
  };
  const random = seeded(1);
  return {
    ...(await inTurn('selectiveSearch', 300, async (merge) => {
      const table = random(tables);
      assert.equal((await search(markOf(table), merge)).total, !merge && hasModel(table) ? 2 : 1);
    })),
    ...(await inTurn('broadSearch', 30, async (merge) =>
      assert.ok((await search('customer', merge)).total > tables / 20),
    )),
    ...(await inTurn('lineage', 15, lineage)),
    ...(await inTurn('impact', 15, async (merge) => {
      if (!merge) return lineage(false);
      assert.equal((await broker.call<{ assets: unknown[] }>(`/api/v1/impact/${hub}`)).assets.length, reached - 1);
    })),
  };
}

/** The median of each way. They alternate, so that a drift of the machine falls on both. The first quarter only warms up. */
async function inTurn(name: string, count: number, query: (merge: boolean) => Promise<void>): Promise<Figures> {
  const warmUp = Math.ceil(count / 3);
  const times = (await timeEach(2 * (warmUp + count), (at) => query(at % 2 === 0))).slice(2 * warmUp);
  const medianOf = (turn: number): number =>
    percentile(
      times.filter((_, at) => at % 2 === turn),
      50,
    );
  return { [`merged.${name}Ms`]: medianOf(0), [`unmerged.${name}Ms`]: medianOf(1) };
}
