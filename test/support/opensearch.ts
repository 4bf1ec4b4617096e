import { randomBytes } from 'node:crypto';
import { startOpenSearch } from '../../scripts/services/opensearch.js';

/** Names the node that `npm run test:full` starts for all test files. */
export const SHARED_OPENSEARCH = 'TEST_OPENSEARCH_URL';

/** A prefix of index names on a real OpenSearch: the shared node if there is one, else a node of its own. */
export async function createSearchSpace() {
  const shared = process.env[SHARED_OPENSEARCH];
  const node = shared ? { url: shared, stop: undefined } : await startOpenSearch();
  const prefix = `test_${randomBytes(6).toString('hex')}`;

  /** Asks OpenSearch itself, and throws unless that succeeds. */
  async function call(method: string, path: string, body = undefined) {
    const headers = { 'content-type': 'application/json' };
    const reply = await fetch(node.url + path, { method, headers, body: body && JSON.stringify(body) });
    if (!reply.ok) throw new Error(`${method} ${path} gave ${reply.status}: ${await reply.text()}`);
    return reply.json();
  }

  return {
    url: node.url,
    prefix,
    /** For `serve` or a broker. */
    flags: ['--search-url', node.url, '--search-index', prefix],
    call,
    async drop() {
      await (node.stop ? node.stop() : call('DELETE', `/${prefix}*`));
    },
  };
}
