import type { Protocol } from '#server/http';
import { withActionInPath } from './action.js';
import { AspectsController } from './aspects.controller.js';
import { ConfigController } from './config.controller.js';
import { CountsController } from './counts.controller.js';
import { DeleteController } from './delete.controller.js';
import { restliDocument } from './document.js';
import { EntitiesV2Controller } from './entities-v2.controller.js';
import { EntitySearchController } from './entity-search.controller.js';
import { IngestController } from './ingest.controller.js';
import { ReferencesController } from './references.controller.js';
import { RestliRunsController } from './runs.controller.js';

const RESOURCES = /^\/(aspects|entities|entitiesV2|runs|relationships|operations|usageStats)\b/;

/** DataHub's Rest.li API, which its connectors and its command line use by default. */
export const restli: Protocol = {
  everywhere: { controllers: [AspectsController, EntitiesV2Controller] },
  coordinator: {
    controllers: [ConfigController, CountsController, IngestController, DeleteController, RestliRunsController],
  },
  broker: { controllers: [EntitySearchController, ReferencesController] },
  isIndexQuery: (url) => /^\/(entities\/actions\/(search|listUrns|deleteReferences)|relationships)\b/.test(url),
  openPaths: /^\/config\/?(\?|$)/,
  errorReply: (url, status, message) => (RESOURCES.test(url) ? { status, body: { status, message } } : undefined),
  document: restliDocument,
  rewriteUrl: withActionInPath,
};
