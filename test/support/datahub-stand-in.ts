// What DataHub's server does on the routes that a mirror reads, from its source of July 2026 (commit db53644). It has
// nothing that only Cadastre does, and no other route. Each part names the Java files that it follows.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { jsonEquals, parseJson, stringifyJson } from '#base/json';

const NO_RUN = 'no-run-id-provided';
const SYSTEM = 'urn:li:corpuser:__datahub_system';
/** `timeseriesAspectService.limit.results` of metadata-service/configuration/src/main/resources/application.yaml. */
const POINTS = { max: 10_000, apiDefault: 5000 };

/** A part of metadata-models/src/main/resources/entity-registry.yml. The key is first, and `@` marks a timeseries aspect. */
const REGISTRY = {
  dataset: `datasetKey datasetProperties editableDatasetProperties status globalTags ownership domains browsePathsV2
    upstreamLineage structuredProperties @datasetProfile @datasetUsageStatistics`,
  dataJob: 'dataJobKey status @datahubIngestionCheckpoint',
  dataPlatform: 'dataPlatformKey dataPlatformInfo',
  structuredProperty: 'structuredPropertyKey propertyDefinition',
  tag: 'tagKey tagProperties',
  corpuser: 'corpUserKey corpUserInfo corpUserCredentials corpUserSettings',
  dataHubIngestionSource: 'dataHubIngestionSourceKey dataHubIngestionSourceInfo',
  dataHubSecret: 'dataHubSecretKey dataHubSecretValue',
  dataHubAccessToken: 'dataHubAccessTokenKey dataHubAccessTokenInfo',
  dataHubPolicy: 'dataHubPolicyKey dataHubPolicyInfo',
  dataHubView: 'dataHubViewKey dataHubViewInfo',
};

class Refusal extends Error {
  constructor(
    readonly status: number,
    readonly body: unknown = undefined,
    readonly headers = {},
  ) {
    super();
  }
}

const typeOf = (urn) => urn.split(':')[2];
/** MySQL's default, and not the order of JavaScript or of Cadastre. */
const collation = new Intl.Collator('en', { sensitivity: 'base' }).compare;

function keyOf(urn) {
  const id = urn.split(':').slice(3).join(':');
  const [, platform, name, origin] = /^\((.*),(.*),(.*)\)$/.exec(id) ?? [];
  const [, flow, jobId] = /^\((.*),(.*)\)$/.exec(id) ?? [];
  const keys = {
    dataset: { platform, name, origin },
    dataJob: { flow, jobId },
    dataPlatform: { platformName: id },
    tag: { name: id },
    corpuser: { username: id },
  };
  return keys[typeOf(urn)] ?? { id };
}

export async function startDataHub() {
  const registry = Object.fromEntries(Object.entries(REGISTRY).map(([type, names]) => [type, names.split(/\s+/)]));
  /** By URN and aspect, every version. */
  const rows = new Map();
  /** By URN and aspect. */
  const points = new Map();
  let requests = 0;

  const hub = {
    registry,
    url: '',
    token: 'first-token',
    managesOperations: true,
    /** Every `urn aspect` that has been sent out. */
    disclosed: new Set(),
    /** URNs whose stored JSON does not parse. */
    corrupt: new Set(),
    /** Which queries of the timeseries index fail: that of the `newest` points, and that of a `range`. */
    failingQueries: new Set(),
    /** Is given each request's path first, and may throw one of the two refusals below. */
    onRequest: async () => undefined,
    /** RateLimitFilter.java; ThrottleResponseHeaderWriter.java rounds the seconds down. */
    throttled: () => new Refusal(429, { error: 'Rate limit exceeded' }, { 'retry-after': '0' }),
    /** GlobalControllerExceptionHandler.java, on AsyncRequestTimeoutException. */
    timedOut: () => new Refusal(503, { error: 'Request timed out' }),

    /**
     * `applyUpsert` of EntityServiceImpl.java: an equal value moves only the run and `lastObserved`, and `properties` stay
     * those of the first write. MutationUtils.java: the UI writes outside any run, with `appSource`.
     */
    put(urn, aspectName, value, { runId = 'nightly-2026_01_01-00_00_00', user = undefined, time = Date.now() } = {}) {
      const [keyAspect] = registry[typeOf(urn)];
      if (!rows.has(urn)) rows.set(urn, new Map());
      if (aspectName !== keyAspect && !rows.get(urn).has(keyAspect))
        hub.put(urn, keyAspect, keyOf(urn), { runId, user, time });
      const versions = rows.get(urn).get(aspectName) ?? [];
      rows.get(urn).set(aspectName, versions);
      const last = versions.at(-1);
      const run = { runId: user ? NO_RUN : runId, lastObserved: time, lastRunId: last?.systemMetadata.runId ?? NO_RUN };
      if (jsonEquals(last?.value, value)) return void Object.assign(last.systemMetadata, run);
      const first = last?.systemMetadata ?? (user ? { properties: { appSource: 'ui' } } : {});
      const systemMetadata = { ...first, ...run, version: String(versions.length + 1) };
      versions.push({ value, systemMetadata, auditStamp: { time, actor: user ?? SYSTEM } });
    },
    addPoint(urn, aspectName, value) {
      hub.put(urn, registry[typeOf(urn)][0], keyOf(urn));
      const key = `${urn} ${aspectName}`;
      if (!points.has(key)) points.set(key, []);
      points.get(key).push({ value, systemMetadata: { runId: 'usage', lastObserved: Date.now() } });
    },
    remove: (urn, aspectName = undefined) => (aspectName ? rows.get(urn).delete(aspectName) : rows.delete(urn)),
    stop: () => new Promise((resolve) => server.close(resolve).closeAllConnections()),
  };

  /** EntityRegistryController.java, EntitySpecDto.java and AspectAnnotationDto.java. */
  function specifications(query) {
    if (!hub.managesOperations) throw new Refusal(403);
    const [start, count] = [Number(query.get('start') ?? 0), Number(query.get('count') ?? 5)];
    const all = Object.entries(registry).map(([name, aspects]) => ({
      name,
      keyAspectName: aspects[0],
      aspectSpecs: aspects.toReversed().map((aspect) => ({
        aspectAnnotation: { name: aspect.replace('@', ''), timeseries: aspect.startsWith('@') },
      })),
    }));
    const elements = all.slice(start, start + count);
    return { start, count: elements.length, total: all.length, elements };
  }

  /** EntityResource.java, and `listUrns` of EbeanAspectDao.java: the rows of the key aspect, by offset. */
  function listUrns({ entity, start, count }) {
    if (!registry[entity] || start === undefined || count === undefined)
      throw restliError(400, 'Parameter is required');
    const all = [...rows.keys()].filter((urn) => typeOf(urn) === entity).sort(collation);
    const entities = all.slice(start, start + count);
    return { value: { entities, start, count: entities.length, total: all.length } };
  }

  /**
   * `getEntityBatch` of v3/controller/EntityController.java. A request that names no known aspect gets all of them. An
   * entity with none is left out, and one bad row fails the whole request. A point has no audit stamp. If the query
   * for points fails, `batchGetAspectValues` of ElasticSearchTimeseriesAspectService.java logs that and gives none.
   */
  function batchGet(wanted, query) {
    const bodies = wanted.map(({ urn, ...named }) => {
      if (hub.corrupt.has(urn)) throw new Refusal(500, { error: 'Internal server error occurred' });
      const all = registry[typeOf(urn)].map((name) => name.replace('@', ''));
      const known = all.filter((name) => name in named);
      const body = { urn };
      for (const name of known.length > 0 ? known : all) {
        const version = Number(named[name]?.headers?.['If-Version-Match'] ?? 0);
        const found =
          rows
            .get(urn)
            ?.get(name)
            ?.at(version - 1) ?? (hub.failingQueries.has('newest') ? undefined : newestFirst(urn, name)[0]);
        if (!found) continue;
        hub.disclosed.add(`${urn} ${name}`);
        body[name] = query.get('systemMetadata') === 'true' ? found : { value: found.value };
      }
      return body;
    });
    return bodies.filter((body) => Object.keys(body).length > 1);
  }

  /** The index sorts by time alone, so equal times come in another order each time. */
  function newestFirst(urn, aspectName) {
    const all = points.get(`${urn} ${aspectName}`) ?? [];
    return (requests % 2 ? all.toReversed() : all).toSorted(
      (a, b) => b.value.timestampMillis - a.value.timestampMillis,
    );
  }

  /**
   * AspectResource.java, and `getAspectValues` of ElasticSearchTimeseriesAspectService.java. A limit above the maximum
   * silently becomes the default. The value is bytes: UTF-8, one byte to a character.
   */
  function timeseries({ urn, entity, aspect, startTimeMillis = -Infinity, endTimeMillis = Infinity, limit }) {
    if (!urn || !entity || !aspect) throw restliError(400, 'Parameter is required');
    if (hub.failingQueries.has('range')) throw restliError(500, 'Search query failed:');
    const values = newestFirst(urn, aspect)
      .filter(({ value }) => value.timestampMillis >= startTimeMillis && value.timestampMillis <= endTimeMillis)
      .slice(0, limit <= POINTS.max ? limit : POINTS.apiDefault)
      .map(({ value, systemMetadata }) => ({
        aspect: { value: Buffer.from(stringifyJson(value)).toString('latin1'), contentType: 'application/json' },
        systemMetadata,
      }));
    return { value: { entityName: entity, aspectName: aspect, limit, values } };
  }

  async function answer(request) {
    const { pathname, searchParams } = new URL(request.url, hub.url);
    const body = request.method === 'POST' ? parseJson(await text(request)) : undefined;
    const route = `${request.method} ${pathname} ${searchParams.get('action') ?? ''}`.trim();
    requests++;
    await hub.onRequest(route);
    // AuthenticationEnforcementFilter.java gives the same for a missing, a wrong and an expired token.
    if (request.headers.authorization !== `Bearer ${hub.token}`) throw new Refusal(401);
    if (route === 'GET /openapi/v1/registry/models/entity/specifications') return specifications(searchParams);
    if (route === 'POST /entities listUrns') return listUrns(body);
    if (route === 'POST /aspects getTimeseriesAspectValues') return timeseries(body);
    if (/^POST \/openapi\/v3\/entity\/\w+\/batchGet$/.test(route)) return batchGet(body, searchParams);
    throw new Refusal(404, { error: `No endpoint ${route}.` });
  }

  const server = createServer(async (request, reply) => {
    const { status, body, headers } = await answer(request).then(
      (body) => ({ status: 200, body, headers: {} }),
      (error) => (error instanceof Refusal ? error : Promise.reject(error)),
    );
    reply.writeHead(status, { 'content-type': 'application/json', ...headers }).end(body && stringifyJson(body));
  });
  server.keepAliveTimeout = 0;
  await once(server.listen(0, '127.0.0.1'), 'listening');
  hub.url = `http://127.0.0.1:${server.address().port}`;
  return hub;
}

function restliError(status, message) {
  return new Refusal(status, { exceptionClass: 'com.linkedin.restli.server.RestLiServiceException', message, status });
}
