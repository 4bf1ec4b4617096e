import { LogSync } from '#core/catalog';
import { CATALOG_PATH } from '#core/tables';
import { Shutdown } from '#server/http';
import { controller } from '../controller.js';

export const SyncController = controller(
  { sync: LogSync, shutdown: Shutdown },
  {
    'GET /sync/delta'(
      { principal, input: { after: sequence, afterId: id, wait, ...rest }, reply },
      { sync, shutdown },
    ) {
      const request = { ...rest, after: { sequence, id }, waitMs: wait * 1000 };
      return sync.logFor(principal).page({ ...request, signal: shutdown.signalFor(reply) });
    },
    async 'POST /sync/hold'({ principal, body }, { sync }) {
      await sync.logFor(principal).hold(body);
      return {};
    },
    'GET /sync/head': ({ principal }, { sync }) => sync.logFor(principal).head(),
    'GET /sync/model': ({ principal }, { sync }) => sync.logFor(principal).model(),
  },
  { prefix: CATALOG_PATH },
);
