// Reads what a build offers to the programs that use it, in the form that test/fixtures/release-* records.
import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { ROOT } from './server.js';

const sorted = (names) => [...new Set(names)].sort();

/** "METHOD /path" of each route of a server that logs at the debug level. A parameter's name is no part of a route. */
export function routesOf({ output }) {
  const { routes } = JSON.parse(output.stderr.split('\n').find((line) => line.includes('"routes":')));
  return sorted(routes.map(({ method, path }) => `${method} ${path.replace(/(?<!:):\w+/g, ':_')}`));
}

/** "name type" of each of Cadastre's own metrics. */
export async function metricsOf(server) {
  return sorted((await server.get('/metrics')).text.match(/(?<=^# TYPE )cadastre_.*/gm) ?? []);
}

/** The commands with their flags and variables, and the names that each entry of the package exports. */
export async function commandsAndExports() {
  const { stdout } = await promisify(execFile)(process.execPath, ['test/support/print-surface.js'], { cwd: ROOT });
  return JSON.parse(stdout);
}

/** Sends "METHOD /path", and gives what a client can tell an error by. */
export async function errorOf(server, { request, send }) {
  const [method, path] = request.split(' ');
  const reply = await server.request(method, path, send);
  return { status: reply.status, type: reply.headers.get('content-type'), body: reply.body ?? reply.text };
}

export const released = (name) => JSON.parse(readFileSync(join(ROOT, 'test/fixtures/release-0.1.0', name), 'utf8'));
