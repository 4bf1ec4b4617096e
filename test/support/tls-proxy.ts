import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { request as ask } from 'node:http';
import { createServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { pipeline } from 'node:stream';
import { findProgram } from '../../scripts/services/prerequisite.js';

/** An ingress on loopback. It ends TLS, rewrites `Host`, and gives each request to the next of `targets`. */
export async function startTlsProxy(folder: string) {
  const [key, cert] = ['proxy.key', 'proxy.crt'].map((name) => join(folder, name));
  const making = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 -subj /CN=127.0.0.1';
  execFileSync(findProgram('openssl', 'OpenSSL'), [...making.split(' '), '-keyout', key, '-out', cert], {
    stdio: 'ignore',
  });
  const targets: string[] = [];
  let count = 0;
  const server = createServer({ key: readFileSync(key), cert: readFileSync(cert) }, (request, reply) => {
    const { host, hostname, port } = new URL(targets[count++ % targets.length]);
    const options = {
      hostname,
      port,
      path: request.url,
      method: request.method,
      headers: { ...request.headers, host },
    };
    const onward = ask(options, (answer) =>
      pipeline(answer, reply.writeHead(answer.statusCode, answer.headers), () => undefined),
    );
    request.pipe(onward).on('error', () => reply.destroy());
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `https://127.0.0.1:${(server.address() as AddressInfo).port}`,
    targets,
    stop: () => server.close().closeAllConnections(),
  };
}
