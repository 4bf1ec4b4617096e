import type { Counter, Gauge } from 'prom-client';
import type { RetryPolicy } from '#base/async';
import type { Logger } from '#base/logger';
import { CHANGE_RELAY, type StoredRejection, type Subscriber, type Subscription } from '#core/catalog';
import type { ChangeWithPrevious } from '#core/events';
import type { KafkaCluster, OutgoingRecord } from '#server/kafka-client';
import { FAILED_MCP_SCHEMA, MCL_SCHEMA } from '../avro/index.js';
import { changeRecord } from '../change-record.js';
import { subjectOf, type SchemaRegistry } from '../schema-registry/schema-registry.js';
import { Epochs } from './epoch.js';
import { failedRecord } from './failed-record.js';
import type { PlatformEvents } from './platform-events.js';

const CHANGES_PER_BATCH = 2000;
const REJECTIONS_PER_BATCH = 50;

export interface RelayParts {
  readonly kafka: KafkaCluster;
  readonly registry: SchemaRegistry;
  readonly published: Counter<'outbox' | 'form'>;
  readonly leading: Gauge<'outbox'>;
  readonly subscriber: Subscriber;
  readonly logger: Logger;
  readonly signal: AbortSignal;
}

type Publish = (records: Iterable<OutgoingRecord>, countedAs?: string) => Promise<void>;

export function changeRelay(
  parts: RelayParts,
  retry: RetryPolicy,
  events?: PlatformEvents,
): Subscription<ChangeWithPrevious> {
  const { kafka, registry, subscriber, logger } = parts;
  const topics = [kafka.topics.versioned, kafka.topics.timeseries];
  const epochs = new Epochs({
    lastRecords: () => kafka.lastRecords(topics),
    holds: (change) => subscriber.holds(change),
    logger,
  });
  const onLease = (held: boolean): void => (held ? undefined : epochs.leaseLost());
  return relay({ name: CHANGE_RELAY, batchSize: CHANGES_PER_BATCH, retry, onLease }, topics, parts, async () => {
    const versioned = await registry.register(subjectOf(kafka.topics.versioned), MCL_SCHEMA.text);
    const timeseries = await registry.register(subjectOf(kafka.topics.timeseries), MCL_SCHEMA.text);
    return async (changes, publish) => {
      const headers = await epochs.headersFor(changes);
      function* records(): Generator<OutgoingRecord> {
        for (const change of changes) {
          const record = changeRecord(change, kafka.topics, change.kind === 'aspect' ? versioned : timeseries, headers);
          if (record) yield record;
        }
      }
      await publish(records());
      await events?.publish(changes, (records) => publish(records, 'kafka-events'));
    };
  });
}

export function rejectionRelay(parts: RelayParts, retry: RetryPolicy): Subscription<StoredRejection> {
  const { kafka, registry } = parts;
  return relay(
    { name: 'kafka-rejections', batchSize: REJECTIONS_PER_BATCH, retry },
    [kafka.topics.failed],
    parts,
    async () => {
      const schemaId = await registry.register(subjectOf(kafka.topics.failed), FAILED_MCP_SCHEMA.text);
      return (rejections, publish) =>
        publish(rejections.map((rejection) => failedRecord(rejection, kafka.topics.failed, schemaId)));
    },
  );
}

/** Its handler resolves only after Kafka has acknowledged, so records may be repeated, but never skipped or reordered. */
function relay<Item>(
  subscription: Pick<Subscription<Item>, 'name' | 'batchSize' | 'retry' | 'onLease'>,
  topics: readonly string[],
  { kafka, published, leading, signal }: RelayParts,
  openHandler: () => Promise<(items: readonly Item[], publish: Publish) => Promise<void>>,
): Subscription<Item> {
  const outbox = subscription.name;
  return {
    ...subscription,
    onLease(held) {
      leading.set({ outbox }, Number(held));
      subscription.onLease?.(held);
    },
    async open(follow) {
      const missing = await kafka.createTopics(topics, signal);
      if (missing.size > 0) throw new Error([...missing.values()].join('; '));
      await kafka.withPublisher(async (publisher) => {
        const handle = await openHandler();
        await follow(async (items, ending) => {
          // A server that stops finishes the batch in hand, so that nothing is repeated.
          const isReplaced = (): boolean => ending.aborted && !signal.aborted;
          await handle(items, async (records, countedAs = outbox) => {
            const counts = await publisher.publish(records, isReplaced);
            for (const [form, count] of Object.entries(counts)) published.inc({ outbox: countedAs, form }, count);
          });
        });
      });
    },
  };
}
