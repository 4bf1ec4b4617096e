import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';

/** A way to a loopback database on which packets can vanish: nothing arrives, and neither end is told. */
export async function silentLink(databaseUrl: string) {
  const url = new URL(databaseUrl);
  const port = Number(url.port);
  const sockets = new Set<Socket>();
  const lost = new Set<Socket>();
  let isSilent = false;
  const server = createServer({ allowHalfOpen: true, noDelay: true }, (near) => {
    const far = connect({ port, host: '127.0.0.1', allowHalfOpen: true, noDelay: true });
    for (const [from, to] of [
      [near, far],
      [far, near],
    ] as const) {
      sockets.add(from);
      if (isSilent) lost.add(from);
      from.on('data', (bytes) => lost.has(from) || to.write(bytes)).on('end', () => lost.has(from) || to.end());
      from.on('error', () => lost.has(from) || to.destroy());
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  url.port = String((server.address() as AddressInfo).port);
  const loseOpenConnections = () => sockets.forEach((socket) => lost.add(socket));
  return {
    url: url.href,
    loseOpenConnections,
    silence: () => ((isSilent = true), loseOpenConnections()),
    /** New connections work again. Those that were lost stay so. */
    mend: () => void (isSilent = false),
    close: () => (sockets.forEach((socket) => socket.destroy()), server.close()),
  };
}
