import { mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, describe, expect, it } from '@jest/globals';
import { createToken, FileAuthenticator, initAuthFolder, revokeTokens } from './index.js';

const TAG = 'urn:li:tag:pii';
let folder: string;
let path: string;
let errors: string[];

const open = () => new FileAuthenticator(path, { info: () => undefined, error: (message) => errors.push(message) });
const basic = (pair: string) => `Basic ${Buffer.from(pair).toString('base64')}`;

beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), 'cadastre-auth-'));
  path = join(folder, 'auth.yml');
  errors = [];
});
afterEach(() => rmSync(folder, { recursive: true }));

describe('tokens', () => {
  it('are stored only as hashes, in a file for its owner alone', () => {
    const token = createToken(path, 'ana', ['reader']);
    expect(readFileSync(path, 'utf8')).not.toContain(token);
    expect(statSync(path).mode & 0o777).toBe(0o600);
  });

  it('work as Bearer, as Basic, and as the Basic without base64 of DataHub’s client', async () => {
    const token = createToken(path, 'ana', ['reader']);
    for (const header of [`Bearer ${token}`, basic(`ana:${token}`), `Basic ana:${token}`]) {
      const principal = await open().authenticate(header);
      expect(principal).toMatchObject({ actor: 'urn:li:corpuser:ana', credential: header, readScope: null });
      expect(principal.can('WRITE', TAG)).toBe(false);
    }
  });

  it('are refused when missing, wrong, of another user, or given as their hash', async () => {
    const token = createToken(path, 'ana', ['reader']);
    const hash = /sha256:\w+/.exec(readFileSync(path, 'utf8'))?.[0];
    for (const header of [undefined, token, 'Bearer x', `Bearer ${hash}`, basic(`kafka:${token}`), basic('kafka:')])
      await expect(open().authenticate(header)).rejects.toMatchObject({ code: 'unauthenticated' });
  });

  it('stop working on the next request once revoked, and for a principal already at work', async () => {
    const header = `Bearer ${createToken(path, 'ana', ['reader'])}`;
    createToken(path, 'ana', []);
    const authenticator = open();
    const principal = await authenticator.authenticate(header);
    expect(revokeTokens(path, 'ana')).toBe(2);
    await expect(authenticator.authenticate(header)).rejects.toMatchObject({ code: 'unauthenticated' });
    expect(principal.can('READ', TAG)).toBe(false);
  });

  it('work, and can be added, in a file that was saved as UTF-16', async () => {
    const first = createToken(path, 'ana', ['reader']);
    writeFileSync(path, `\ufeff${readFileSync(path, 'utf8').replaceAll('\n', '\r\n')}`, 'utf16le');
    expect((await open().authenticate(`Bearer ${first}`)).actor).toBe('urn:li:corpuser:ana');
    const second = createToken(path, 'ben', ['reader']);
    expect((await open().authenticate(`Bearer ${second}`)).actor).toBe('urn:li:corpuser:ben');
  });

  it.each([
    [':2: not valid UTF-8 text', Buffer.from('roles:\n  zoë: []', 'latin1')],
    ['indent with spaces, not tabs', 'roles:\n\treader: []'],
  ])('are not read from a file of which the error says "%s"', (cause, content) => {
    writeFileSync(path, content);
    expect(open).toThrow(cause);
  });

  it('are not created for a role that does not exist', () => {
    expect(() => createToken(path, 'ana', ['raeder'])).toThrow('Did you mean "reader"?');
    expect(() => createToken(path, 'ana', [])).toThrow('needs a --role');
  });

  it('are not replaced by a second init', async () => {
    const [adminFile = ''] = initAuthFolder(folder).tokenFiles;
    const token = readFileSync(adminFile, 'utf8').trim();
    expect(initAuthFolder(folder).created).toBe(false);
    const admin = await open().authenticate(`Bearer ${token}`);
    expect([admin.canRun('purge'), admin.canRun('push')]).toEqual([true, false]);
  });
});

describe('the auth file', () => {
  it.each([
    ['roles: [', 'not valid YAML'],
    ['role: {}', 'Unrecognized key'],
    ['roles: {r: [{actions: [READ], type: dataset}]}', 'roles.r[0]: a grant has either'],
    ['roles: {r: [{operations: [trim], owned: true}]}', 'roles.r[0]: a grant has either'],
    ['roles: {r: [{actions: [READ], owned: false}]}', 'roles.r[0].owned: must be true'],
    ['roles: {r: [{actions: [READ], tag: "pii*"}]}', 'roles.r[0].tag: must name one tag'],
    ['roles: {r: [{actions: [READ], tag: ""}]}', 'roles.r[0].tag: must be urn:li:tag:ID'],
    ['roles: {r: [{actions: [READ], domain: }]}', 'roles.r[0].domain: Invalid input'],
    ['roles: {r: [{actions: [READ], domain: "urn:li:tag:a"}]}', 'roles.r[0].domain: must be urn:li:domain:ID'],
    ['roles: {r: [{actions: [READ], type: druidTable, name: a}]}', 'DATASOURCE or EXTERNAL'],
    ['principals: {a: {roles: [constructor]}}', 'there is no role "constructor"'],
    ['principals: {a: {roles: [], tokens: [plain]}}', 'must be a hash'],
    ['oidc: {issuer: "http://id.example.com", audience: a, roles: {}}', 'oidc.issuer: must be an https'],
  ])('%s stops the start', (text, cause) => {
    writeFileSync(path, text);
    expect(open).toThrow(cause);
  });

  it('stays in force, with one logged error, when a later edit breaks it', async () => {
    const header = `Bearer ${createToken(path, 'ana', ['reader'])}`;
    const authenticator = open();
    writeFileSync(path, 'roles: [');
    await authenticator.authenticate(header);
    expect((await authenticator.authenticate(header)).can('READ', TAG)).toBe(true);
    expect(errors).toHaveLength(1);
  });

  it('names the principal of Kafka intake', () => {
    initAuthFolder(folder);
    expect(open().named('kafka').can('WRITE', TAG)).toBe(true);
    expect(() => open().named('other')).toThrow('has no principal "other"');
  });
});
