import type { Admin, Cluster } from 'kafkajs';
import type { FetchReply } from './fetch-reply.js';
import { received } from './received.js';
import type { Partition, ReceivedRecord } from './records.js';

/** The last record of each partition that holds any. It joins no consumer group. */
export async function lastRecords(topic: string, admin: Admin, cluster: Cluster): Promise<ReceivedRecord[]> {
  const ranges = (await admin.fetchTopicOffsets(topic)).filter(({ low, high }) => Number(high) > Number(low));
  await cluster.addTargetTopic(topic);
  const records: ReceivedRecord[] = [];
  for (const { partition, high } of ranges)
    records.push(...(await batchAt({ topic, partition }, Number(high) - 1, cluster)).slice(-1));
  return records;
}

async function batchAt({ topic, partition }: Partition, offset: number, cluster: Cluster): Promise<ReceivedRecord[]> {
  const [nodeId] = Object.keys(cluster.findLeaderForPartitions(topic, [partition]));
  if (nodeId === undefined) throw new Error(`partition ${partition} of ${topic} has no leader`);
  const broker = await cluster.findBroker({ nodeId });
  // Kafka sends the first batch whole, however few bytes are asked for.
  const partitions = [{ partition, fetchOffset: String(offset), maxBytes: 1 }];
  const { responses } = (await broker.fetch({ maxWaitTime: 0, topics: [{ topic, partitions }] })) as FetchReply;
  return (responses[0]?.partitions[0]?.messages ?? []).map((message) => received({ topic, partition }, message));
}
