import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, it } from '@jest/globals';
import { eventually, mcp, ROOT, scratchFolder } from '../support/server.js';

const project = scratchFolder();
afterAll(() => rmSync(project, { recursive: true, force: true }));

const npm = (cwd, ...args) =>
  execFileSync('npm', [...args, '--silent', '--ignore-scripts'], { cwd, encoding: 'utf8' }).trim();

it('the packed package, installed elsewhere, serves the demo with its web app and a plugin that imports the SDK', async () => {
  const tarball = npm(ROOT, 'pack', '--pack-destination', project);
  writeFileSync(join(project, 'package.json'), '{"private": true}');
  npm(project, 'install', '--prefer-offline', '--no-audit', `./${tarball}`);
  // The one native module takes minutes to compile, and the checkout has compiled it already.
  const addon = 'node_modules/better-sqlite3/build/Release/better_sqlite3.node';
  cpSync(join(ROOT, addon), join(project, addon));
  cpSync(join(project, 'node_modules/cadastre/examples/models'), join(project, 'models'), { recursive: true });

  const server = spawn(
    join(project, 'node_modules/.bin/cadastre'),
    ['serve', '--demo', '--port', '0', '--models', 'models'],
    { cwd: project },
  );
  let output = '';
  for (const stream of [server.stdout, server.stderr]) stream.on('data', (text) => (output += text));
  try {
    await eventually(() => expect(output).toMatch(/listening on \S+\n/), 120_000);
    const url = /listening on (\S+)/.exec(output)[1];
    const json = async (path, init = {}) => (await fetch(url + path, init)).json();

    expect((await json('/api/v1/search?q=orders')).total).toBeGreaterThan(0);
    expect((await json('/ready')).checks.plugins).toBe('ok');
    expect(Object.keys((await json('/config')).models)).toHaveLength(1);
    const script = /src="(\/[^"]+\.js)"/.exec(await (await fetch(url, { headers: { accept: 'text/html' } })).text())[1];
    expect((await fetch(url + script)).status).toBe(200);
    const write = {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify([mcp('urn:li:tag:a', 'status', {})]),
    };
    expect((await json('/api/v1/proposals', write)).results).toMatchObject([{ status: 'applied' }]);
  } finally {
    server.kill();
    await once(server, 'close');
  }
}, 300_000);
