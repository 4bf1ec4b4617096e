import type { Protocol } from '#server/http';
import { GraphqlController } from './graphql.controller.js';

const PATH = /^\/api\/graphql/;

/** GraphQL, on a schema that is generated from the model, and in DataHub's shapes over it. */
export const graphql: Protocol = {
  broker: { controllers: [GraphqlController] },
  isIndexQuery: (url) => PATH.test(url),
  errorReply: (url, status, message) => (PATH.test(url) ? { status, body: { errors: [{ message }] } } : undefined),
};
