import type { Protocol } from '#server/http';
import { DeltasController } from './deltas.controller.js';
import { errorReply } from './error-reply.js';
import { OtherRoutesController } from './other-routes.controller.js';
import { TablePushes } from './table-push.js';
import { TableReadsController } from './table-reads.controller.js';
import { TableSyncController } from './table-sync.controller.js';
import { TableWritesController } from './table-writes.controller.js';

/** Druid's table catalog API. */
export const druid: Protocol = {
  everywhere: { controllers: [TableReadsController, TableSyncController] },
  coordinator: {
    controllers: [TableWritesController, DeltasController, OtherRoutesController],
    providers: [TablePushes],
  },
  errorReply,
};
