import { readFileSync } from 'node:fs';
import { describe, expect, it } from '@jest/globals';
import { Command } from 'commander';
import { ALL_SETTINGS, readSettings, withSettings } from './index.js';

const parse = (role, args, environment = {}) =>
  readSettings(role, withSettings(new Command(), role).parse(args, { from: 'user' }).opts(), environment);

describe('settings', () => {
  it('take a flag over its variable, and a variable over the default', () => {
    const settings = parse('serve', ['--port', '1'], { CADASTRE_PORT: '2', CADASTRE_DATA: 'here' });
    expect(settings).toMatchObject({ port: 1, data: 'here', host: '127.0.0.1' });
  });

  it('collect a repeated flag, and split its variable at commas', () => {
    expect(parse('serve', ['--models', 'a', '--models', 'b']).models).toEqual(['a', 'b']);
    expect(parse('serve', [], { CADASTRE_MODELS: 'a,b' }).models).toEqual(['a', 'b']);
  });

  it('ignore the variables of another role, so that one environment serves a whole cluster', () => {
    expect(parse('broker', ['--coordinator', 'http://c:1/'], { CADASTRE_DATABASE_URL: 'nonsense' })).toMatchObject({
      coordinator: 'http://c:1',
      databaseUrl: undefined,
    });
  });

  it.each([
    ['serve', ['--port', 'eighty'], {}, '--port must be a whole number from 0 to 65535'],
    [
      'serve',
      [],
      { CADASTRE_DATABASE_URL: 'mysql://me:secret@db' },
      /^CADASTRE_DATABASE_URL must be a postgres:\/\/ URL$/,
    ],
    ['serve', ['--retention', '3 weeks'], {}, '--retention must be a duration'],
    ['serve', ['--search-url', 'https://me:secret@os'], {}, /^--search-url must not hold a user or a password[^@]*$/],
    ['serve', ['--search-url', 'http://a:9200,b:9200'], {}, '--search-url must be an http:// or https:// URL'],
    ['serve', ['--search-url', 'http://os', '--search-tls-ca', 'ca.pem'], {}, '--search-tls-ca needs an https://'],
    ['serve', ['--search-url', 'http://os', '--search-username', 'me'], {}, 'and --search-password go together'],
    ['serve', ['--search-url', 'http://os', '--embeddings', 'model'], {}, '--embeddings cannot be used with'],
    ['serve', ['--tls-cert', 'cert.pem'], {}, '--tls-cert and --tls-key go together'],
    ['serve', ['--tls-cert', '', '--tls-key', ''], {}, '--tls-cert and --tls-key go together'],
    ['broker', [], {}, 'a broker needs --coordinator'],
    ['broker', ['--coordinator', 'http://c', '--follow', 'kafka'], {}, '--follow kafka needs --kafka'],
  ])('name what is wrong with %s %j %j', (role, args, environment, message) => {
    expect(() => parse(role, args, environment)).toThrow(message);
  });

  it('show in the help only defaults that their flags would take', () => {
    const shown = withSettings(new Command(), 'serve').options.flatMap(({ long, description }) => {
      const fallback = /\(default (\S+); /.exec(description)?.[1];
      return fallback ? [long, fallback] : [];
    });
    expect(shown).toContain('--query-timeout');
    expect(parse('serve', shown)).toEqual(parse('serve', []));
  });

  it('are all in the manual', () => {
    const manual = readFileSync('docs/settings.md', 'utf8');
    expect(ALL_SETTINGS.map(({ flag }) => flag).filter((flag) => !new RegExp(`\`${flag}[ \`]`).test(manual))).toEqual(
      [],
    );
  });
});
