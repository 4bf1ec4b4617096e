import { Readable } from 'node:stream';
import { Maintenance, ReplicaStatus } from '#core/catalog';
import { controller, withSequence } from './controller.js';

export const MaintenanceController = controller(
  { maintenance: Maintenance },
  {
    'POST /api/v1/purge': async ({ principal, body, reply }, { maintenance }) =>
      withSequence(reply, await maintenance.purge(principal, body)),
    'POST /api/v1/trim': async ({ principal, body, reply }, { maintenance }) =>
      withSequence(reply, await maintenance.trim(principal, body)),
    'POST /api/v1/verify/log': ({ principal }, { maintenance }) => maintenance.verify(principal),

    async 'GET /api/v1/export'({ principal, input, reply }, { maintenance }) {
      const text = await maintenance.export(principal, input);
      reply.type(input.current ? 'application/json' : 'application/x-ndjson');
      return Readable.from(text, { highWaterMark: 1 });
    },
  },
);

export const ReplicaController = controller(
  { replica: ReplicaStatus },
  {
    'GET /api/v1/replica': ({ principal }, { replica }) => replica.status(principal),
    'POST /api/v1/verify/replica': ({ principal, input }, { replica }) => replica.verify(principal, input.repair),
  },
);
