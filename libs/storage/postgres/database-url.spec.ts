import { expect, it } from '@jest/globals';
import { readDatabaseUrl } from './database-url.js';

const read = (url, environment = {}) => readDatabaseUrl(url, { HOME: '/nonexistent', ...environment });
const UNCHECKED = { rejectUnauthorized: false };

it.each([
  ['', {}, [UNCHECKED, false]],
  ['sslmode=allow', {}, [false, UNCHECKED]],
  ['', { PGSSLMODE: 'require' }, [UNCHECKED]],
  ['sslmode=disable&sslrootcert=/missing', { PGSSLMODE: 'require' }, [false]],
  ['sslrootcert=system', {}, [{}]],
  ['ssl=true', {}, [{}]],
  ['sslmode=no-verify', {}, [UNCHECKED]],
  ['uselibpqcompat=true&sslmode=require', {}, [UNCHECKED]],
  ['sslmode=require&host=/run/postgresql', {}, [false]],
])('reads ?%s with %j', (query, environment, tries) => {
  expect(read(`postgres://me@db/catalog?${query}`, environment).map(({ ssl }) => ssl)).toEqual(tries);
});

it('decodes credentials and options', () => {
  const [config] = read('postgres://me@corp:a%25b%2F c@[::1]:6432/catalog?options=-c%20search_path%3Dmine');
  expect(config).toMatchObject({
    user: 'me@corp',
    password: 'a%b/ c',
    host: '::1',
    port: 6432,
    options: '-c search_path=mine',
  });
});

it.each([
  ['me:hunter%@db/x', 'write % as %25'],
  ['me:hunter%ff@db/x', 'write % as %25'],
  ['me:hunter#2@db/x', 'out of place'],
  ['me:12/hunter@db/x', 'out of place'],
  ['me:12?hunter@db/x', 'out of place'],
  ['me:hunter@db:port/x', 'not of the form'],
  ['me:hunter@a:1,b:2/x', 'one host'],
  ['me:hunter@db/x?port=hunter', 'not of the form'],
  ['me:hunter@db/x?sslmode=required', 'unknown sslmode'],
  ['me:hunter@db/x?sslmode=verify-ca', 'needs sslrootcert'],
  ['me:hunter@db/x?sslmode=require&sslrootcert=system', 'needs sslmode=verify-full'],
  ['me:hunter@db/x?sslrootcert=/missing.pem', '/missing.pem'],
])('refuses %s without repeating the password', (rest, message) => {
  expect(() => read(`postgres://${rest}`)).toThrow(message);
  expect(() => read(`postgres://${rest}`)).not.toThrow('hunter');
});
