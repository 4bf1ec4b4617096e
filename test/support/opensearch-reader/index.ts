import { MessageChannel, receiveMessageOnPort, Worker } from 'node:worker_threads';
import { expect } from '@jest/globals';
import { Failure } from '#base/errors';
import { storedDocuments } from '#storage/opensearch';

const QUERIES = ['search', 'autocomplete', 'browse', 'scorecard', 'assetChecks', 'ask'];
const TIMEOUT_MS = 100_000;

/**
 * OpenSearch behind the synchronous interface of SQLite's reader, so that the same tests run on both. Each answer must also be
 * the one that SQLite gives.
 */
export function openSearchStore({ url, prefix }) {
  const { port1: port, port2 } = new MessageChannel();
  const posted = new Int32Array(new SharedArrayBuffer(4));
  const workerData = { port: port2, posted, url, index: prefix };
  const worker = new Worker(new URL('./worker.js', import.meta.url), { workerData, transferList: [port2] });
  const modelIds = new Map();
  let catalogs = 0;

  /** Meanwhile it answers what the reader asks of the replica. */
  function run(task, input = undefined, replica = undefined) {
    port.postMessage({ task, input });
    for (;;) {
      const seen = Atomics.load(posted, 0);
      const { fact, value, error } = receiveMessageOnPort(port)?.message ?? {};
      if (error) throw new Failure(error.code, error.message, { cause: error.cause });
      if (value) return value;
      if (fact) port.postMessage(outcomeOf(() => replica[fact.name](fact.query, fact.scope)));
      else if (Atomics.wait(posted, 0, seen, TIMEOUT_MS) === 'timed-out') throw new Error('OpenSearch gave no answer');
    }
  }

  function readerOf(sqlite, model, contents) {
    const catalog = String(++catalogs);
    const sqliteCursors = new Map();
    let digests = new Map();

    function ask(name, query, scope) {
      const stored = storedOf(contents());
      const written = stored.filter(({ id, source }) => digests.get(id) !== source.digest);
      const before = [...digests.keys()];
      digests = new Map(stored.map(({ id, source }) => [id, source.digest]));
      const deleted = before.filter((id) => !digests.has(id));
      const definition = modelIds.has(model) ? undefined : model.definition;
      if (definition) modelIds.set(model, modelIds.size);
      const input = { catalog, modelId: modelIds.get(model), definition, written, deleted, name, query, scope };
      const found = outcomeOf(() => run('query', input, sqlite));
      if (found.error?.message.includes('OpenSearch')) throw found.error;

      const inSqlite = sqliteCursors.has(query.cursor) ? { ...query, cursor: sqliteCursors.get(query.cursor) } : query;
      const expected = outcomeOf(() => sqlite[name](inSqlite, scope));
      expect({ query, ...comparable(found) }).toEqual({ query, ...comparable(expected) });
      if (found.error) throw found.error;
      if (found.value.cursor) sqliteCursors.set(found.value.cursor, expected.value.cursor);
      return found.value;
    }

    return {
      ...sqlite,
      ...Object.fromEntries(QUERIES.map((name) => [name, (query, scope) => ask(name, query, scope)])),
    };
  }

  run('create');
  return { readerOf, stop: () => worker.terminate() };
}

const ofLoneNames = new WeakMap();

function storedOf({ documents, clusters }) {
  const linked = new Set(clusters.flat().map(({ urn }) => urn));
  const alone = [...documents.values()].filter(({ urn }) => !linked.has(urn));
  for (const document of alone) if (!ofLoneNames.has(document)) ofLoneNames.set(document, storedDocuments([document]));
  return [
    ...alone.flatMap((document) => ofLoneNames.get(document)),
    ...clusters.flatMap((cluster) =>
      storedDocuments(
        cluster.flatMap(({ urn }) => documents.get(urn) ?? []),
        cluster,
      ),
    ),
  ];
}

function outcomeOf(work) {
  try {
    return { value: work() };
  } catch (error) {
    return { error };
  }
}

/** Each store has its own cursors, and adds up a score in its own order. */
function comparable({ value, error }) {
  const plain = (key, member) =>
    key === 'cursor' ? Boolean(member) : key === 'score' ? Number(member.toPrecision(12)) : member;
  return error ? { error: error.message } : { value: JSON.parse(JSON.stringify(value, plain)) };
}
