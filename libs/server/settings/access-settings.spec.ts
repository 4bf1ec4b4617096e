import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, it } from '@jest/globals';
import { readSettings } from './settings.js';

it.each(['127.0.0.1', '127.8.0.1', 'localhost', '::1'])('needs no auth on %s', (host) => {
  expect(readSettings('serve', { host }, {}).host).toBe(host);
});

it.each(['0.0.0.0', '::', '192.0.2.1', '127.example.com'])('needs --auth or --no-auth on %s', (host) => {
  expect(() => readSettings('serve', { host }, {})).toThrow('needs --auth FILE, or else --no-auth');
  expect(readSettings('serve', { host, auth: 'auth.yml' }, {}).host).toBe(host);
  expect(readSettings('serve', { host, noAuth: true }, {}).host).toBe(host);
});

it('refuses --auth together with --no-auth', () => {
  expect(() => readSettings('serve', { auth: 'auth.yml', noAuth: true }, {})).toThrow('contradict');
});

it('lets --token-file win over an exported token, but not over --token', () => {
  const folder = mkdtempSync(join(tmpdir(), 'cadastre-'));
  const tokenFile = join(folder, 'token');
  writeFileSync(tokenFile, 'from-file\n');
  expect(readSettings('serve', { tokenFile }, { CADASTRE_TOKEN: 'exported' }).token).toBe('from-file');
  expect(() => readSettings('serve', { tokenFile, token: 'given' }, {})).toThrow('not both');
  rmSync(folder, { recursive: true });
});
