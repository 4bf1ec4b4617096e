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
