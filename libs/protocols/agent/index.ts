import type { Protocol } from '#server/http';
import { AgentController } from './agent.controller.js';

const PATH = /^\/mcp(\?|\/?$)/;
/** JSON-RPC's code for an error of the server's own kind. */
const SERVER_ERROR = -32000;

/** The agent server: tools for AI assistants, over the Model Context Protocol. */
export const agent: Protocol = {
  broker: { controllers: [AgentController] },
  isIndexQuery: (url) => PATH.test(url),
  errorReply: (url, status, message) =>
    PATH.test(url) ? { status, body: { jsonrpc: '2.0', id: null, error: { code: SERVER_ERROR, message } } } : undefined,
};
