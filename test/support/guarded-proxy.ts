import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { findProgram, runToEnd } from '../../scripts/services/prerequisite.js';

/**
 * TLS and a password in front of a loopback OpenSearch, whose conda-forge build has no security plugin. Its 401 repeats the
 * credentials that it was given, as a careless gateway might. A test may change `rules` at any time.
 */
export async function startGuardedProxy(folder: string, target: string, username: string, password: string) {
  const [key, certificate] = ['key.pem', 'certificate.pem'].map((name) => join(folder, name));
  const making = 'req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=localhost -addext subjectAltName=IP:127.0.0.1';
  await runToEnd(findProgram('openssl', 'OpenSSL'), [...making.split(' '), '-keyout', key, '-out', certificate]);
  const rules = { password, maxBodyLength: Infinity };

  async function answer({ method, url, headers }, body: string): Promise<[status: number, body: string]> {
    const given = Buffer.from(headers.authorization?.slice('Basic '.length) ?? '', 'base64').toString();
    if (given !== `${username}:${rules.password}`)
      return [
        401,
        JSON.stringify({ error: { type: 'security_exception', reason: `${given} ${headers.authorization}` } }),
      ];
    if (body.length > rules.maxBodyLength) return [413, ''];
    const reply = await fetch(target + url, {
      method,
      ...(body && { body, headers: { 'content-type': headers['content-type'] } }),
    });
    return [reply.status, await reply.text()];
  }

  const server = createServer({ key: readFileSync(key), cert: readFileSync(certificate) }, (request, reply) => {
    text(request)
      .then((body) => answer(request, body))
      .then(([status, body]) => reply.writeHead(status, { 'content-type': 'application/json' }).end(body))
      .catch(() => reply.destroy());
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `https://127.0.0.1:${(server.address() as AddressInfo).port}`,
    certificate,
    rules,
    close: () => server.close().closeAllConnections(),
  };
}
