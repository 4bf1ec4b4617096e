import { rmSync } from 'node:fs';
import { afterAll, afterEach, beforeAll, expect, it } from '@jest/globals';
import { Registry } from 'prom-client';
import { Database, HeadWatch, Holds, LogReader, LogTransaction, RejectionStore, Relays } from '#storage/postgres';
import { LogSubscriber } from '../../dist/apps/coordinator/src/subscriber/log-subscriber.js';
import { SubscriptionHolds } from '../../dist/apps/coordinator/src/subscriber/subscription-holds.js';
import { eventually, scratchFolder } from '../support/server.js';

const folder = scratchFolder();
const ALL = [1, 2, 3];
const stops = [];
let database;

beforeAll(async () => {
  database = await Database.open({ data: folder });
  await LogTransaction.run(database, async (log) => {
    for (let count = 0; count < ALL.length; count++)
      log.appendControl({ kind: 'model', actor: 'urn:li:corpuser:test', value: '{}' });
  });
});
afterEach(() => Promise.all(stops.splice(0).map((stop) => stop())));
afterAll(async () => {
  await database.close();
  rmSync(folder, { recursive: true });
});

/** One coordinator's subscription to the log, which hands `handle` one sequence at a time. */
function subscribe(name, handle = async () => undefined, leaseMs = 600) {
  const [shutdown, metrics] = [new AbortController(), new Registry()];
  const log = new LogReader(database, new HeadWatch(undefined));
  const subscriber = new LogSubscriber(
    log,
    null,
    new RejectionStore(database),
    new Relays(database),
    new SubscriptionHolds(new Holds(database), { subscriberTimeout: 60_000 }, shutdown, console),
    shutdown,
    metrics,
    console,
    leaseMs,
  );
  const seen = { sequences: [], leases: [], outages: [] };
  const handler = ([{ sequence }], signal) => (seen.sequences.push(sequence), handle(sequence, signal));
  const { lag } = subscriber.changes({
    name,
    batchSize: 1,
    retry: { firstWaitMs: 1, maxWaitMs: 1, onOutage: (cause) => seen.outages.push(cause) },
    onLease: (held) => seen.leases.push(held),
    open: (follow) => follow(handler),
  });
  const stop = () => (shutdown.abort(), subscriber.beforeApplicationShutdown());
  stops.push(stop);
  return { ...seen, lag, metrics, stop };
}

/** A handler that is stuck at sequence 2 until it is opened, and fails if it is aborted first. */
function gate() {
  let open;
  const handle = (sequence, signal) =>
    new Promise((resolve, reject) => {
      if (sequence !== 2) return resolve(undefined);
      open = resolve;
      signal.addEventListener('abort', () => reject(new Error('aborted')));
    });
  return { handle, open: () => open() };
}

const reaches = (owner, sequences) => eventually(() => expect(owner.sequences).toEqual(sequences));
const catchesUp = (owner) => eventually(async () => expect(await owner.lag()).toBe(0));
const takeOver = (name) =>
  database.query(`UPDATE relays SET owner = gen_random_uuid(), leased_until = now() + '1 h' WHERE name = $1`, [name]);

it('lets one of two owners work, and the other go on from its cursor when it stops', async () => {
  const first = subscribe('two', gate().handle, 3000);
  await reaches(first, [1, 2]);
  const second = subscribe('two');
  await eventually(() => expect(second.leases).toContain(false));
  expect(second.sequences).toEqual([]);
  expect(await second.metrics.metrics()).toContain('cadastre_subscriber_lag{subscription="two"} 2');

  await first.stop();
  await catchesUp(second);
  expect([first.sequences, second.sequences]).toEqual([
    [1, 2],
    [2, 3],
  ]);
});

it('keeps the lease of a handler that works for longer than a lease lasts', async () => {
  const { handle, open } = gate();
  const slow = subscribe('slow', handle, 2400);
  await reaches(slow, [1, 2]);
  const other = subscribe('slow');
  const [{ end }] = await database.query(`SELECT leased_until::text AS end FROM relays WHERE name = 'slow'`);
  await eventually(async () =>
    expect(await database.query('SELECT now() > $1 AS past', [end])).toEqual([{ past: true }]),
  );
  const tries = other.leases.length;
  await eventually(() => expect(other.leases.length).toBeGreaterThan(tries + 1));

  open();
  await catchesUp(slow);
  expect([slow.sequences, other.sequences]).toEqual([ALL, []]);
});

it('does not move the cursor for an owner that has been replaced', async () => {
  const { handle, open } = gate();
  const replaced = subscribe('fenced', handle, 3_600_000);
  await reaches(replaced, [1, 2]);
  await takeOver('fenced');
  open();
  await eventually(() => expect(replaced.leases.at(-1)).toBe(false));
  expect([replaced.sequences, await replaced.lag()]).toEqual([[1, 2], 2]);
});

it('aborts the handler of a lost lease, and stands by without calling that a failure', async () => {
  const replaced = subscribe('lost', gate().handle);
  await reaches(replaced, [1, 2]);
  await takeOver('lost');
  await eventually(() => expect(replaced.leases.at(-1)).toBe(false));
  expect([replaced.outages, await replaced.lag()]).toEqual([[undefined], 2]);
});

it('retries what a handler failed on, and nothing before it', async () => {
  let failures = 2;
  const flaky = subscribe('flaky', async (sequence) => {
    if (sequence === 2 && failures-- > 0) throw new Error('down');
  });
  await catchesUp(flaky);
  expect(flaky.sequences).toEqual([1, 2, 2, 2, 3]);
  expect(flaky.outages).toEqual([undefined, 'down', undefined]);
});

it('goes on from the stored cursor when that has gone back under it', async () => {
  const restored = subscribe('back', async (sequence) => {
    if (sequence !== 2 || restored.sequences.length > 2) return;
    // Stands for a restore just after the cursor has moved to 2.
    await database.query(
      `CREATE FUNCTION restore() RETURNS trigger AS 'BEGIN NEW.position = 0; RETURN NEW; END' LANGUAGE plpgsql`,
    );
    await database.query(`CREATE TRIGGER restore BEFORE UPDATE ON relays FOR EACH ROW
      WHEN (NEW.name = 'back' AND NEW.position = 2) EXECUTE FUNCTION restore()`);
  });
  await eventually(() => expect(restored.sequences.length).toBeGreaterThan(2));
  await database.query('DROP FUNCTION restore CASCADE');
  await catchesUp(restored);
  expect(restored.sequences.slice(0, 3)).toEqual([1, 2, 1]);
});

it('does not pass a sequence that became another change while the handler worked', async () => {
  const restored = subscribe('forked', (sequence) =>
    database.query(`UPDATE changes SET id = 'other' WHERE sequence = 2 AND sequence = $1`, [sequence]),
  );
  await catchesUp(restored);
  expect(restored.sequences).toEqual([1, 2, 2, 3]);
});
