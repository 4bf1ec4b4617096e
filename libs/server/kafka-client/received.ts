import type { FetchedMessage } from './record-batches.js';
import type { Partition, ReceivedRecord } from './records.js';

export function received({ topic, partition }: Partition, message: FetchedMessage): ReceivedRecord {
  const { offset, timestamp, key, value, unreadable } = message;
  const headers = new Map<string, string>();
  for (const name in message.headers) headers.set(name, String(message.headers[name] ?? ''));
  return { topic, partition, offset: Number(offset), timestamp: Number(timestamp), key, value, headers, unreadable };
}
