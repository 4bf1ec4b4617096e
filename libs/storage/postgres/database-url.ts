import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type pg from 'pg';
import { parse, toClientConfig } from 'pg-connection-string';
import { Failure, messageOf } from '#base/errors';

/** For each `sslmode`, whether to use TLS at the first try, and at the second if there is one. */
const TRIES = new Map([
  ['disable', [false]],
  ['allow', [false, true]],
  ['prefer', [true, false]],
  ['require', [true]],
  ['verify-ca', [true]],
  ['verify-full', [true]],
]);

/** `pg`'s own `ssl` parameter, which counts where there is no `sslmode`. */
const MODE_OF_SSL = new Map([
  ['true', 'verify-full'],
  ['1', 'verify-full'],
  ['0', 'disable'],
  ['false', 'disable'],
  ['no-verify', 'no-verify'],
]);

const ENCODE = 'In a name or password, write % as %25, # as %23, / as %2F, ? as %3F and @ as %40';

/** The ways to connect that a URL allows, in the order in which libpq tries them. No error repeats any of the URL's credentials. */
export function readDatabaseUrl(url: string, environment = process.env): pg.ClientConfig[] {
  const [, address = '', query = ''] = /^([^?]*)\??(.*)$/s.exec(url.replaceAll(' ', '%20')) ?? [];
  const parameters = new URLSearchParams(query);
  if (!isDecodable(url)) throw invalid(`has a % that begins no valid escape. ${ENCODE}`);
  // Part of such a password would be taken for a host or a database, and an error would then quote it.
  if (url.includes('#') || /\/\/[^/]*\/.*@/s.test(address) || [...parameters.keys()].some((key) => key.includes('@')))
    throw invalid(`has a #, /, ? or @ out of place. ${ENCODE}`);

  const tries = settleTls(parameters, environment);
  const config = parsed(`${address}?${parameters.toString()}`);
  const isSocketFile = (config.host || environment.PGHOST)?.startsWith('/');
  return (isSocketFile ? [false] : tries).map((tls) => ({ ...config, ssl: tls && config.ssl }));
}

/** Applies libpq's variables and defaults, and leaves parameters that describe the try with TLS. */
function settleTls(parameters: URLSearchParams, environment: NodeJS.ProcessEnv): boolean[] {
  const usualRoot = join(environment.HOME ?? homedir(), '.postgresql', 'root.crt');
  const root = parameters.get('sslrootcert') || environment.PGSSLROOTCERT || (existsSync(usualRoot) ? usualRoot : '');
  const asked =
    parameters.get('sslmode') ||
    MODE_OF_SSL.get(parameters.get('ssl') ?? '') ||
    environment.PGSSLMODE ||
    (root === 'system' ? 'verify-full' : 'prefer');
  const mode = asked === 'no-verify' ? 'require' : asked;
  const tries = TRIES.get(mode);
  if (!tries) throw invalid(`has an unknown sslmode: use one of ${[...TRIES.keys()].join(', ')}`);
  if (root === 'system' && mode !== 'verify-full') throw invalid('needs sslmode=verify-full with sslrootcert=system');
  if (mode === 'verify-ca' && !root)
    throw invalid("needs sslrootcert=FILE, the CA's certificate, with sslmode=verify-ca");

  for (const name of ['ssl', 'sslrootcert', 'uselibpqcompat']) parameters.delete(name);
  parameters.set('sslmode', tries.length > 1 ? 'require' : mode);
  if (root && root !== 'system' && mode !== 'disable' && asked !== 'no-verify') parameters.set('sslrootcert', root);
  return tries;
}

function parsed(url: string): pg.ClientConfig {
  try {
    return toClientConfig(parse(url, { useLibpqCompat: true }));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).syscall)
      throw invalid(`names a certificate or key that cannot be read: ${messageOf(error)}`);
    throw invalid(`is not of the form postgres://USER:PASSWORD@HOST:PORT/DATABASE, with one host. ${ENCODE}`);
  }
}

function isDecodable(text: string): boolean {
  try {
    decodeURIComponent(text);
    return true;
  } catch {
    return false;
  }
}

function invalid(problem: string): Failure {
  return new Failure('invalid', `the database URL ${problem}`);
}
