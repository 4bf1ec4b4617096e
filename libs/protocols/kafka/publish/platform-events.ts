import { messageOf } from '#base/errors';
import { parseStored } from '#base/json';
import type { Logger } from '#base/logger';
import type { ChangeWithPrevious } from '#core/events';
import { Denial, type KafkaCluster, type OutgoingRecord } from '#server/kafka-client';
import { entityChangeEvents, mayHaveEvents, platformEventOf, type EntityChangeEvent } from '#protocols/datahub-wire';
import { encode, frame, PLATFORM_EVENT_SCHEMA } from '../avro/index.js';
import { subjectOf, type SchemaRegistry } from '../schema-registry/schema-registry.js';

const REFUSED_RETRY_MS = 60_000;

type Publish = (records: Iterable<OutgoingRecord>) => Promise<void>;

/**
 * Publishes the events of the changes that the relay has just published, before its cursor moves. Brokers follow that relay, so
 * a Kafka or a registry that refuses this one topic does not stop it: events are then left out, which is logged each minute.
 */
export class PlatformEvents {
  private schemaId?: number;
  private refusedUntil = 0;

  constructor(
    private readonly kafka: KafkaCluster,
    private readonly registry: SchemaRegistry,
    private readonly logger: Logger,
    private readonly signal: AbortSignal,
  ) {}

  async publish(changes: readonly ChangeWithPrevious[], publish: Publish): Promise<void> {
    if (Date.now() < this.refusedUntil) return;
    const topic = this.kafka.topics.events;
    try {
      const schemaId = (this.schemaId ??= await this.prepare(topic));
      await publish(recordsOfAll(changes, topic, schemaId));
    } catch (error) {
      if (!(error instanceof Denial)) throw error;
      this.refusedUntil = Date.now() + REFUSED_RETRY_MS;
      const cause = messageOf(error);
      this.logger.warn('no platform events are published: allow the topic, or give --no-kafka-events', { cause });
    }
  }

  private async prepare(topic: string): Promise<number> {
    const refusal = (await this.kafka.createTopics([topic], this.signal)).get(topic);
    if (refusal) throw new Denial(refusal);
    return this.registry.register(subjectOf(topic), PLATFORM_EVENT_SCHEMA.text).catch((error: unknown) => {
      throw isRefusal(error) ? new Denial(messageOf(error)) : error;
    });
  }
}

/** A timeout and a rate limit pass, so they are waited out, and cost no events. */
function isRefusal(error: unknown): boolean {
  return / answered (?!408|429)4\d\d:/.test(messageOf(error));
}

function* recordsOfAll(
  changes: readonly ChangeWithPrevious[],
  topic: string,
  schemaId: number,
): Generator<OutgoingRecord> {
  for (const change of changes) yield* eventRecords(change, topic, schemaId);
}

export function eventRecords(change: ChangeWithPrevious, topic: string, schemaId: number): OutgoingRecord[] {
  const { kind, urn, aspectName, time, actor, value, previousValue } = change;
  const isPurged = value === null && change.changeType !== 'DELETE';
  const isTrimmed = kind === 'aspect' && change.previousSequence !== null && change.previousSystemMetadata === null;
  if ((kind !== 'aspect' && kind !== 'point') || isPurged || isTrimmed || !mayHaveEvents(urn, aspectName)) return [];
  const [before, after] = [previousValue, value].map((text) => (text === null ? undefined : parseStored(text)));
  const record = (event: EntityChangeEvent): OutgoingRecord => ({
    topic,
    key: `entityChangeEvent-${event.entityUrn}`,
    value: frame(schemaId, encode(PLATFORM_EVENT_SCHEMA, platformEventOf(event))),
    headers: { 'cadastre-sequence': String(change.sequence) },
    abridged: () => record({ ...event, parameters: { valuesOmitted: 'too-large' } }),
  });
  return entityChangeEvents({ urn, aspectName, time, actor, previousValue: before, value: after }).map(record);
}
