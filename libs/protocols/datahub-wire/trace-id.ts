import { createHash, randomBytes } from 'node:crypto';
import { Failure, quote } from '#base/errors';
import type { Receipt, RejectionRange } from '#core/catalog';

// A write is committed before it is answered, so its trace id can say how it ended, and any coordinator can read that.
// In hex digits: the time in microseconds (16), which DataHub's client reads; the id of the first rejection that the
// write stored (10); their number (4); and a checksum (2), which tells an id from another system's.

const TRACE_ID = /^(?:00-)?([0-9a-f]{16}([0-9a-f]{10})([0-9a-f]{4}))([0-9a-f]{2})(?:-[0-9a-f]{16}-[0-9a-f]{2})?$/;

/** The W3C `traceparent` header for the reply to a write. */
export function traceparentOf({ storedRejections }: Pick<Receipt, 'storedRejections'>): string {
  const { first, count } = storedRejections ?? { first: 0, count: 0 };
  const microseconds = Date.now() * 1000 + (Math.floor(performance.now() * 1000) % 1000);
  const facts = hex(microseconds, 16) + hex(first, 10) + hex(count, 4);
  return `00-${facts}${checksumOf(facts)}-${randomBytes(8).toString('hex')}-01`;
}

/** Takes a trace id, or the whole header. */
export function rejectionsOfTrace(text: string): RejectionRange {
  const [, facts = '', first = '', count = '', checksum] = TRACE_ID.exec(text.toLowerCase()) ?? [];
  if (checksum !== checksumOf(facts))
    throw new Failure('notFound', `${quote(text)} is no trace of a write: give the traceparent header of its reply`);
  return { first: parseInt(first, 16), count: parseInt(count, 16) };
}

function hex(value: number, digits: number): string {
  return value.toString(16).padStart(digits, '0');
}

function checksumOf(facts: string): string {
  return createHash('sha256').update(facts).digest('hex').slice(0, 2);
}
