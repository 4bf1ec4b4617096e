import { expect, it } from '@jest/globals';
import type { Logger } from '#base/logger';
import type { LogSource } from '#core/catalog';
import type { Replica } from '#storage/sqlite';
import { ReplicaManager } from './replica-manager.js';

it('has no lag left when the log is restored to where the replica stands', async () => {
  const replica = { live: { state: { cursor: { sequence: 100, id: 'id100' } } } } as Replica;
  const manager = new ReplicaManager(replica, {
    log: {} as LogSource,
    logger: {} as Logger,
    stopping: new AbortController().signal,
  });
  await manager.start();
  manager.noteHead(50_000);
  expect(manager.lag).toBe(49_900);

  await manager.apply({ after: 100, through: 100, head: 100, trimmedThrough: 0, changes: [] }, 'poll');
  expect(manager.lag).toBe(0);
});
