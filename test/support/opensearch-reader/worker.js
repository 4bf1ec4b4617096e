// Runs the OpenSearch reader for a test thread that waits for each answer. All its catalogs share one index.

import { workerData } from 'node:worker_threads';
import { compileModel } from '#model/registry';
import { INDEX_DEFINITION, openSearchReader } from '#storage/opensearch';

const { port, posted, url, index } = workerData;
const models = new Map();

async function call(method, path, lines) {
  const body = lines.map((line) => `${JSON.stringify(line)}\n`).join('');
  const reply = await fetch(`${url}/${index}${path}`, {
    method,
    body,
    headers: { 'content-type': 'application/json' },
  });
  const answer = await reply.json();
  if (!reply.ok || answer.errors) throw new Error(JSON.stringify(answer).slice(0, 2000));
  return answer;
}

function post(message) {
  port.postMessage(message);
  Atomics.add(posted, 0, 1);
  Atomics.notify(posted, 0);
}

const waiting = [];
const facts = (name, query, scope) =>
  new Promise((resolve, reject) => {
    waiting.push({ resolve, reject });
    post({ fact: { name, query, scope } });
  });

const tasks = {
  /** Two shards, since no answer may depend on where the documents are. */
  create() {
    const { settings, mappings } = INDEX_DEFINITION;
    const properties = { ...mappings.properties, catalog: { type: 'keyword' } };
    const own = { number_of_shards: 2, number_of_replicas: 0, refresh_interval: -1, 'translog.durability': 'async' };
    return call('PUT', '', [{ settings: { ...settings, ...own }, mappings: { ...mappings, properties } }]);
  },

  async query({ catalog, modelId, definition, written, deleted, name, query, scope }) {
    if (definition) models.set(modelId, compileModel(definition));
    const lines = [
      ...written.flatMap(({ id, source }) => [{ index: { _id: `${catalog} ${id}` } }, { ...source, catalog }]),
      ...deleted.map((id) => ({ delete: { _id: `${catalog} ${id}` } })),
    ];
    if (lines.length > 0) await call('POST', '/_bulk?refresh=true', lines);
    const ofCatalog = (body) => ({
      ...body,
      query: { bool: { must: body.query ?? [], filter: { term: { catalog } } } },
    });
    const msearch = async (bodies) =>
      (
        await call(
          'POST',
          '/_msearch',
          bodies.flatMap((body) => [{}, ofCatalog(body)]),
        )
      ).responses;
    return openSearchReader({ msearch }, facts, models.get(modelId))[name](query, scope);
  },
};

port.on('message', async ({ task, input, value, error }) => {
  if (!task) return error ? waiting.shift().reject(error) : waiting.shift().resolve(value);
  try {
    post({ value: await tasks[task](input) });
  } catch ({ message, code, cause }) {
    post({ error: { message, code, cause: cause?.message } });
  }
});
