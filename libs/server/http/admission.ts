import { pipeline, Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import { Failure, LIMITS, messageOf, quote } from '#base/errors';
import { limitedCopy, requestTooLarge } from './body-limit.js';

/** A body takes several times its size while it is parsed, checked and committed. */
const BODY_BYTES_AT_ONCE = LIMITS.requestBytes + 8 * 1024 * 1024;
/** Small requests, such as queries, pass even when large ones fill the budget. */
const ALWAYS_ADMITTED_BYTES = 16 * 1024;

/** Sets how many bytes one body holds now. Throws if the server has no room for them. */
type Hold = (bytes: number) => void;

/**
 * Bounds memory under overload. A body of known size that does not fit is refused before any of it is read. A chunked or
 * compressed one is counted as it arrives and inflates, and gives its share back the moment that it is refused.
 */
export function limitBodiesInFlight(fastify: FastifyInstance): void {
  let inFlight = 0;
  fastify.addHook('preParsing', (request, reply, _body, done) => {
    const {
      'transfer-encoding': chunked,
      'content-encoding': encoding,
      'content-length': length = 0,
    } = request.headers;
    const isKnown = !chunked && (!encoding || Number(length) === 0);
    // One that is over the limit for a request gets its 413 from the parser.
    const isExempt = isKnown && (Number(length) <= ALWAYS_ADMITTED_BYTES || Number(length) > LIMITS.requestBytes);
    if (isExempt || reply.raw.closed) return done();

    let held = 0;
    const hold: Hold = (bytes) => {
      const counted = bytes > ALWAYS_ADMITTED_BYTES && !reply.raw.closed ? bytes : 0;
      const fits = inFlight - held + counted <= BODY_BYTES_AT_ONCE;
      inFlight -= held;
      inFlight += held = fits ? counted : 0;
      if (!fits)
        throw new Failure('overloaded', 'this server is reading as many requests as it can hold: try again shortly');
    };
    reply.raw.once('close', () => hold(0));
    const admit = async (): Promise<Readable | void> => (isKnown ? hold(Number(length)) : readCounting(request, hold));
    admit().then((body) => done(null, body ?? undefined), done);
  });
}

/** Afterwards the request's headers describe the body that this gives. */
async function readCounting({ raw, headers }: FastifyRequest, hold: Hold): Promise<Readable> {
  const encoding = headers['content-encoding']?.trim().toLowerCase() || 'identity';
  if (!['identity', 'gzip', 'x-gzip'].includes(encoding))
    throw new Failure(
      'unsupportedMediaType',
      `Content-Encoding ${quote(encoding)} is not supported: send gzip, or none`,
    );

  const chunks: Buffer[] = [];
  let bytes = 0;
  try {
    const sent = limitedCopy(raw);
    // A failure of either stream is thrown by the loop.
    const body =
      encoding === 'identity' ? sent : pipeline(sent, createGunzip({ chunkSize: 64 * 1024 }), () => undefined);
    for await (const chunk of body as AsyncIterable<Buffer>) {
      if ((bytes += chunk.length) > LIMITS.requestBytes) throw requestTooLarge();
      hold(bytes);
      chunks.push(chunk);
    }
  } catch (error) {
    hold(0);
    if (error instanceof Failure) throw error;
    throw new Failure(
      'invalid',
      `the body ${encoding === 'identity' ? 'was cut short' : 'is not gzip'}: ${messageOf(error)}`,
    );
  } finally {
    // Any rest is thrown away, so that a client which is still sending gets the answer and not a broken pipe.
    raw.unpipe().resume();
  }
  delete headers['content-encoding'];
  headers['content-length'] = String(bytes);
  return Readable.from(chunks, { objectMode: false });
}
