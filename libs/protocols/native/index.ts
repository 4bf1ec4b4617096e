import type { Protocol } from '#server/http';
import { AssetsController } from './assets.controller.js';
import { ChangesController } from './changes.controller.js';
import { ChecksController } from './checks.controller.js';
import { nativeDocument } from './document.js';
import { EntitiesController } from './entities.controller.js';
import { LineageController } from './lineage.controller.js';
import { MaintenanceController, ReplicaController } from './maintenance.controller.js';
import { PipelinesController } from './pipelines.controller.js';
import { ProposalsController } from './proposals.controller.js';
import { RunsController } from './runs.controller.js';
import { SearchController } from './search.controller.js';
import { SheetsController } from './sheets.controller.js';
import { SignInController, SignOutController } from './sign-in.controller.js';
import { SignOnController } from './sign-on/sign-on.controller.js';
import { AlertsController, ReachController, SubscriptionsController } from './subscriptions.controller.js';
import { PagePushes } from './sync/page-push.js';
import { PushController } from './sync/push.controller.js';
import { SyncController } from './sync/sync.controller.js';
import { TwinsController } from './twins.controller.js';
import { WhoamiController } from './whoami.controller.js';

/** Cadastre's own API: `/api/v1`, and `/sync` between servers. `#core/api` declares its routes. */
export const native: Protocol = {
  everywhere: {
    controllers: [
      ChangesController,
      EntitiesController,
      MaintenanceController,
      ProposalsController,
      RunsController,
      WhoamiController,
    ],
  },
  coordinator: {
    controllers: [
      PipelinesController,
      SignInController,
      SignOnController,
      SignOutController,
      SubscriptionsController,
      SyncController,
    ],
    providers: [PagePushes],
  },
  broker: {
    controllers: [
      AlertsController,
      AssetsController,
      ChecksController,
      TwinsController,
      SearchController,
      SheetsController,
      LineageController,
      ReachController,
      ReplicaController,
    ],
  },
  loneBroker: { controllers: [PushController] },
  // What is posted under /api/v1/lineage is OpenLineage's, and a coordinator takes it.
  isIndexQuery: (url, method) =>
    !(method === 'POST' && url.startsWith('/api/v1/lineage')) &&
    /^\/api\/v1\/(ask|assets|alerts|checks|twins|search|sheet|autocomplete|browse|lineage|impact|verify\/replica)\b/.test(
      url,
    ),
  openPaths: /^\/(auth\/(sign-in|callback)|api\/v1\/sign-out)\/?(\?|$)/,
  document: nativeDocument,
};
