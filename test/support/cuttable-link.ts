import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';

const SLICES_PER_SECOND = 20;

/** A way to a loopback server that a test can cut, slow and mend, as a network fault would. */
export async function cuttableLink(target: string | (() => string)) {
  const sockets = new Set<Socket>();
  let isCut = false;
  let bytesPerSecond = Infinity;

  /** Passes on what was sent before a close, as a slow network does. */
  async function forward(from: Socket, to: Socket) {
    for await (let chunk of from.iterator({ destroyOnReturn: false })) {
      while (chunk.length > 0 && !to.destroyed) {
        const slice = chunk.subarray(0, Math.ceil(bytesPerSecond / SLICES_PER_SECOND));
        chunk = chunk.subarray(slice.length);
        if (bytesPerSecond < Infinity) await sleep((slice.length / bytesPerSecond) * 1000);
        await new Promise((written) => to.write(slice, written));
      }
      if (to.destroyed) break;
    }
  }

  const server = createServer({ noDelay: true }, (near) => {
    if (isCut) return void near.destroy();
    const port = Number(new URL(typeof target === 'string' ? target : target()).port);
    const far = connect({ port, host: '127.0.0.1', noDelay: true });
    for (const [from, to] of [
      [near, far],
      [far, near],
    ] as const) {
      sockets.add(from);
      from.on('error', () => undefined).on('close', () => sockets.delete(from));
      const hangUp = () => (from.destroy(), to.destroy());
      forward(from, to).then(hangUp, hangUp);
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  function cut(): void {
    isCut = true;
    for (const socket of sockets) socket.destroy();
  }
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    cut,
    /** Limits each direction of each connection, open ones too. */
    slow: (rate: number) => void (bytesPerSecond = rate),
    mend(): void {
      isCut = false;
      bytesPerSecond = Infinity;
    },
    close: () => (cut(), server.close()),
  };
}
