import assert from 'node:assert/strict';
import { startReceiver } from '../support/webhook-receiver.js';
import { COUNTER, type Delivered } from './checker.js';
import { within } from './recovery.js';
import type { Server } from './servers.js';

/** The second is matched by a broker, and the first without one. */
const FILTERS = {
  counts: { aspects: [COUNTER] },
  pair: { aspects: [COUNTER], filters: ['platform:urn:li:dataPlatform:pair'] },
};
const SLOW_MS = 300;

/** Two subscriptions, whose receiver fails, hangs, is slow and loses its answers. */
export async function startSubscriber(random: (below: number) => number) {
  const receiver = await startReceiver();
  const delivered: Delivered[] = [];
  const troubles: string[] = [];
  let isCalm = false;

  for (const subscription of Object.keys(FILTERS)) {
    let troubled = false;
    receiver.answers.set(`/${subscription}`, (reply, { body: { id, changes } }) => {
      // Never twice in a row, which would only make the run wait for the backoff.
      const trouble =
        isCalm || troubled ? undefined : (['fails', 'hangs', 'is slow', 'loses its answer'][random(10)] as string);
      troubled = trouble !== undefined;
      if (trouble) troubles.push(trouble);
      if (trouble === 'fails') return reply.writeHead(500).end();
      if (trouble === 'hangs') return;
      delivered.push({
        subscription,
        id,
        changes: changes.map(({ sequence, time, urn }) => ({ sequence, time, urn })),
      });
      if (trouble === 'loses its answer') return reply.destroy();
      setTimeout(() => reply.end(), trouble ? SLOW_MS : 0);
    });
  }

  return {
    delivered,
    troubles,
    close: receiver.close,
    async subscribe(server: Server) {
      for (const [name, filter] of Object.entries(FILTERS))
        await server.call('/api/v1/subscriptions', { name, url: `${receiver.url}/${name}`, filter });
    },
    async untilDelivered(server: Server) {
      isCalm = true;
      await within('deliveries have not caught up', async () => {
        for (const { name, state, lastError, lostThrough } of (await server.json('/api/v1/subscriptions'))
          .subscriptions)
          assert.deepEqual(
            { name, state, lastError, lostThrough },
            { name, state: 'idle', lastError: undefined, lostThrough: undefined },
          );
      });
    },
  };
}
