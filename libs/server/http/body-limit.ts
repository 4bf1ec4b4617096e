import type { IncomingMessage } from 'node:http';
import { Transform, type Readable } from 'node:stream';
import { Failure, LIMITS } from '#base/errors';

export function requestTooLarge(): Failure {
  return new Failure('tooLarge', `the request is over the limit of ${LIMITS.requestBytes / 2 ** 20} MiB`);
}

/** A request's body, which fails once it passes the limit. Its failure leaves the connection open for the answer. */
export function limitedCopy(request: IncomingMessage): Readable {
  if (Number(request.headers['content-length']) > LIMITS.requestBytes) throw requestTooLarge();
  let bytes = 0;
  const copy = new Transform({
    transform: (chunk: Buffer, _encoding, done) =>
      done((bytes += chunk.length) > LIMITS.requestBytes ? requestTooLarge() : null, chunk),
  });
  request.once('error', (error) => copy.destroy(error));
  return request.pipe(copy);
}
