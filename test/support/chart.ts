import { mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { parseAllDocuments } from 'yaml';
import { installDeployTools } from '../../scripts/services/deploy-tools.js';
import { freePorts } from '../../scripts/services/free-ports.js';
import { runToEnd } from '../../scripts/services/prerequisite.js';
import { ROOT, startServer } from './server.js';

/** What `helm template` makes of these values, laid over those of `files`. */
export async function renderChart(values: object, ...files: string[]) {
  const helm = join(await installDeployTools(), 'helm');
  const valueFlags = [...files, '-'].flatMap((file) => ['--values', file]);
  const running = runToEnd(helm, ['template', 'shop', 'deploy/chart', '--namespace', 'data', ...valueFlags], {
    cwd: ROOT,
  });
  running.child.stdin.end(JSON.stringify(values));
  return parseAllDocuments((await running).stdout).flatMap((document) => document.toJS() ?? []);
}

export const selects = (selector: object, labels: object) =>
  Object.entries(selector).every(([name, value]) => labels[name] === value);

/**
 * Plans a process for each pod of the manifests, as a kubelet would run it. Volumes become folders under `folder`, a Service
 * becomes its first pod, and each pod listens on a loopback port of its own. Nothing else is changed.
 */
export async function planPods(manifests, secrets: Record<string, Record<string, string>>, folder: string) {
  const templates = manifests
    .filter(({ kind }) => kind === 'Deployment' || kind === 'StatefulSet')
    .flatMap(({ spec }) => Array.from({ length: spec.replicas }, () => spec));
  const ports = await freePorts(...templates.map((_spec, at) => String(at)));

  function secret(name: string, key: string): string {
    if (secrets[name]?.[key] === undefined) throw new Error(`the secret ${name} has no key ${key}`);
    return secrets[name][key];
  }

  function address(_url: string, name: string, port: string): string {
    const { spec } = manifests.find(({ kind, metadata }) => kind === 'Service' && metadata.name === name);
    const at = templates.findIndex(({ template }) => selects(spec.selector, template.metadata.labels));
    const { targetPort } = spec.ports.find((each) => each.port === Number(port));
    const [{ ports: exposed, env }] = templates[at].template.spec.containers;
    const { containerPort } = exposed.find((each) => each.name === targetPort);
    if (!env.some(({ name, value }) => name === 'CADASTRE_PORT' && value === String(containerPort)))
      throw new Error(`nothing listens behind the service ${name}`);
    return `127.0.0.1:${ports[at]}`;
  }

  return templates.map(({ template, volumeClaimTemplates = [] }, at) => {
    const [container] = template.spec.containers;
    const root = mkdtempSync(join(folder, 'pod-'));
    const volumes = [...template.spec.volumes, ...volumeClaimTemplates.map(({ metadata }) => metadata)];
    for (const { name, mountPath } of container.volumeMounts) {
      mkdirSync(join(root, mountPath), { recursive: true });
      for (const source of volumes.find((volume) => volume.name === name).projected?.sources ?? []) {
        for (const { key, path } of source.secret.items) {
          mkdirSync(dirname(join(root, mountPath, path)), { recursive: true });
          writeFileSync(join(root, mountPath, path), secret(source.secret.name, key));
        }
      }
    }
    const local = (value: string) =>
      container.volumeMounts.some(({ mountPath }) => `${value}/`.startsWith(`${mountPath}/`))
        ? join(root, value)
        : value.replace(/([\w-]+)\.data\.svc:(\d+)/, address);
    const given = container.env.map(({ name, value, valueFrom }) => [
      name,
      valueFrom ? secret(valueFrom.secretKeyRef.name, valueFrom.secretKeyRef.key) : local(value),
    ]);
    const env = { ...Object.fromEntries(given), CADASTRE_HOST: '127.0.0.1', CADASTRE_PORT: String(ports[at]) };
    const start = () =>
      startServer([...container.args, '--data', env.CADASTRE_DATA, '--port', env.CADASTRE_PORT], { env });
    return { container, env, start };
  });
}
