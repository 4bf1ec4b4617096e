import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import { Agent, request } from 'undici';
import { parse } from 'yaml';
import { createToken, initAuthFolder } from '#server/auth';
import { ALL_SETTINGS } from '#server/settings';
import { createAuthority } from '../support/certificate.js';
import { planPods, renderChart, selects } from '../support/chart.js';
import { healthCheck, smokeTest } from '../support/image.js';
import { jsonRecord, kafkaClient } from '../support/kafka.js';
import { startScript } from '../support/npm-script.js';
import { startReceiver } from '../support/webhook-receiver.js';
import { datasetUrn, eventually, mcp, ROOT, runCli, scratchFolder } from '../support/server.js';

const REQUIRED = {
  image: { repository: 'registry.example.com/cadastre' },
  database: { url: { secret: 'database' } },
  auth: { secret: 'auth' },
};
const RULES = parse(readFileSync(join(ROOT, 'deploy/chart/alerts.yml'), 'utf8'));

const ofKind = (manifests, kind) => manifests.filter((manifest) => manifest.kind === kind);
const podsOf = (manifests) => manifests.flatMap(({ spec }) => spec.template ?? []);

describe('the manifests', () => {
  let manifests;
  beforeAll(async () => void (manifests = await renderChart({}, 'deploy/example-values.yaml')));

  it('give each role only variables that it reads', () => {
    for (const [{ name: role, env }] of podsOf(manifests).map(({ spec }) => spec.containers)) {
      const known = ALL_SETTINGS.filter(({ roles }) => roles.includes(role)).map(({ variable }) => variable);
      expect(env.map(({ name }) => name).filter((name) => !known.includes(name))).toEqual(['NODE_EXTRA_CA_CERTS']);
    }
    expect.assertions(2);
  });

  it("run as the image's user, on a read-only root, without Kubernetes' own CADASTRE_ variables", () => {
    const [, user] = /^USER (\d+)/m.exec(readFileSync(join(ROOT, 'Dockerfile'), 'utf8'));
    const pod = {
      enableServiceLinks: false,
      securityContext: { runAsNonRoot: true, runAsUser: Number(user) },
      containers: [{ securityContext: { readOnlyRootFilesystem: true, allowPrivilegeEscalation: false } }],
    };
    expect(podsOf(manifests)).toMatchObject([{ spec: pod }, { spec: pod }]);
  });

  it('lead the ingress to brokers, give each role a budget, and monitor both with the rules', () => {
    const roles = (selector) =>
      podsOf(manifests)
        .filter(({ metadata }) => selects(selector, metadata.labels))
        .map(({ spec }) => spec.containers[0].name);
    const { service } = ofKind(manifests, 'Ingress')[0].spec.rules[0].http.paths[0].backend;
    const { spec } = ofKind(manifests, 'Service').find(({ metadata }) => metadata.name === service.name);
    expect([roles(spec.selector), spec.ports[0].port]).toEqual([['broker'], service.port.number]);
    const chosenBy = (kind) => ofKind(manifests, kind).map((each) => roles(each.spec.selector.matchLabels));
    expect(chosenBy('PodDisruptionBudget')).toEqual([['coordinator'], ['broker']]);
    expect(chosenBy('PodMonitor')).toEqual([['coordinator', 'broker']]);
    expect(ofKind(manifests, 'PrometheusRule')[0].spec).toEqual(RULES);
  });

  it('need only an image and two secrets, and keep a setting as it was written', async () => {
    const settings = { CADASTRE_KAFKA_GROUP: 'a: "b" $(HOME)', CADASTRE_KAFKA_MAX_MESSAGE_BYTES: 8_000_000 };
    const plain = await renderChart({ ...REQUIRED, coordinator: { settings } });
    expect(new Set(plain.map(({ kind }) => kind))).toEqual(
      new Set(['Deployment', 'StatefulSet', 'Service', 'PodDisruptionBudget']),
    );
    const [{ env, readinessProbe }] = podsOf(plain)[0].spec.containers;
    expect(readinessProbe.httpGet.scheme).toBe('HTTP');
    expect(Object.fromEntries(env.map(({ name, value }) => [name, value]))).toMatchObject({
      CADASTRE_BROKER: 'http://shop-cadastre-broker.data.svc:8080',
      CADASTRE_KAFKA_GROUP: 'a: "b" $$(HOME)',
      CADASTRE_KAFKA_MAX_MESSAGE_BYTES: '8000000',
    });
    expect(env.filter(({ name }) => /TLS|SEARCH|PASSWORD|KAFKA$/.test(name))).toEqual([]);
  });

  it.each([
    [{ image: {} }, 'image.repository must name'],
    [{ database: {} }, 'database.url.secret must name'],
    [{ auth: {} }, 'auth.secret must name'],
    [{ kafka: { password: 'in plain text' } }, '/kafka/password'],
    [{ broker: { replica: 3 } }, "'replica' not allowed"],
  ])('are refused for %j', async (values, message) => {
    await expect(renderChart({ ...REQUIRED, ...values })).rejects.toThrow(message);
  });
});

describe("the chart's pods, as plain processes with TLS, on what `npm run services` starts", () => {
  const scratch = scratchFolder();
  const read = (name) => readFileSync(join(scratch, name), 'utf8');
  let services, receiver, manifests, secrets, dispatcher, pods, brokers, clientEnv;

  async function get(url, token = undefined) {
    const reply = await request(url, { dispatcher, headers: token ? { authorization: `Bearer ${token}` } : {} });
    return { status: reply.statusCode, text: await reply.body.text() };
  }
  const probe = ({ container, env }, name) => {
    const { scheme, path } = container[name].httpGet;
    return get(`${scheme}://127.0.0.1:${env.CADASTRE_PORT}${path}`);
  };
  const cli = (broker, ...args) => runCli([...args, '--server', broker.server.url], { env: clientEnv });

  beforeAll(async () => {
    [services, receiver] = await Promise.all([startScript('services'), startReceiver()]);
    const authority = await createAuthority(scratch);
    await authority.issue('tls');
    const { authFile } = initAuthFolder(scratch);
    writeFileSync(authFile, read('auth.yml').replace('roles:\n', 'roles:\n  nothing: []\n'));
    const prometheus = createToken(authFile, 'prometheus', ['nothing']);
    secrets = {
      database: { url: services.printed.CADASTRE_DATABASE_URL },
      auth: { 'auth.yml': read('auth.yml'), 'broker.token': read('broker.token'), 'prometheus.token': prometheus },
      tls: Object.fromEntries(['tls.crt', 'tls.key', 'ca.crt'].map((name) => [name, read(name)])),
    };
    dispatcher = new Agent({ connect: { ca: read('ca.crt') } });
    clientEnv = { CADASTRE_TOKEN: read('admin.token').trim(), NODE_EXTRA_CA_CERTS: authority.ca };

    manifests = await renderChart({
      ...REQUIRED,
      tls: { secret: 'tls' },
      kafka: { hosts: [services.printed.CADASTRE_KAFKA] },
      search: { urls: [services.printed.CADASTRE_SEARCH_URL] },
      coordinator: { settings: { CADASTRE_WEBHOOK_ALLOW: receiver.host } },
      monitoring: { enabled: true },
    });
    pods = await planPods(manifests, secrets, scratch);
    brokers = pods.filter(({ container }) => container.name === 'broker');
    // All at once, as Kubernetes starts them.
    await Promise.all(pods.map(async (pod) => (pod.server = await pod.start())));
  }, 300_000);
  afterAll(async () => {
    const codes = await Promise.all(pods.map(({ server }) => server?.stop()));
    await Promise.all([services.stop(), receiver.close(), dispatcher.close()]);
    rmSync(scratch, { recursive: true, force: true });
    expect(codes).toEqual([0, 0, 0, 0]);
  });

  it("pass their probes, and the image's health check", async () => {
    expect(pods.map(({ container }) => container.name)).toEqual(['coordinator', 'coordinator', 'broker', 'broker']);
    for (const pod of pods) {
      for (const name of ['startupProbe', 'livenessProbe', 'readinessProbe'])
        await eventually(async () => expect(await probe(pod, name)).toMatchObject({ status: 200 }));
    }
    const { CADASTRE_PORT, CADASTRE_TLS_CERT } = brokers[0].env;
    expect(await healthCheck({ CADASTRE_PORT, CADASTRE_TLS_CERT })).toBe(0);
  });

  it('pass the smoke test', async () => {
    const urls = brokers.map(({ server }) => server.url);
    expect(await smokeTest(urls, { ...clientEnv, CURL_CA_BUNDLE: clientEnv.NODE_EXTRA_CA_CERTS })).toContain(
      'Each of 2',
    );
  });

  it('take a write from Kafka to a search, and to a webhook whose filter a broker decides', async () => {
    const added = await cli(
      brokers[0],
      'subscriptions',
      'add',
      'orders',
      '--url',
      `${receiver.url}/hook`,
      '--filter',
      'platform:postgres',
      '--aspect',
      'status',
    );
    expect(added).toMatchObject({ code: 0, stderr: expect.stringContaining('no asset matches now') });
    const urn = datasetUrn('chart.orders');
    await kafkaClient(services.printed.CADASTRE_KAFKA).produce([jsonRecord(mcp(urn, 'status', { removed: false }))]);
    await eventually(() => expect(receiver.at('/hook')[0]?.text).toContain(urn));
    await eventually(async () => expect((await cli(brokers[1], 'search', 'orders', '--json')).stdout).toContain(urn));
  });

  it('serve each series that an alert rule names, to the token of the monitor, before anything has gone wrong', async () => {
    const [{ path, authorization }] = ofKind(manifests, 'PodMonitor')[0].spec.podMetricsEndpoints;
    const token = secrets[authorization.credentials.name][authorization.credentials.key];
    const pages = await Promise.all(pods.map(({ server }) => get(server.url + path, token)));
    const served = pages.flatMap(({ text }) => text.split('\n'));
    const named = RULES.groups[0].rules.flatMap(({ expr }) => expr.match(/cadastre_\w+(\{.*?\})?/g) ?? []);
    expect(named).toContain('cadastre_proposals_total{status="rejected"}');
    const isServed = (series) => served.some((line) => line.startsWith(`${series} `) || line.startsWith(`${series}{`));
    expect(named.filter((series) => !isServed(series))).toEqual([]);
  });
});
