import { FAILED_MCP_SCHEMA, MCL_SCHEMA } from '#protocols/kafka/avro';
import type { ChangeWithPrevious, Cursor } from '#core/events';
import { changeRecord, pause, type Topics } from '#server/kafka-client';
import type { LogReader, Rejections } from '#storage/postgres';
import { subjectOf, type SchemaRegistry } from '../schema-registry/schema-registry.js';
import { failedRecord } from './failed-record.js';
import type { Outbox } from './relay.js';

export const CHANGE_OUTBOX = 'kafka-changes';

const CHANGES_PER_PAGE = 2000;
/** Each may hold a record of megabytes. */
const REJECTIONS_PER_PAGE = 50;

interface Backlog {
  readonly changes: readonly ChangeWithPrevious[];
  readonly head: number;
}

export async function changeOutbox(log: LogReader, topics: Topics, registry: SchemaRegistry): Promise<Outbox> {
  const versioned = await registry.register(subjectOf(topics.versioned), MCL_SCHEMA.text);
  const timeseries = await registry.register(subjectOf(topics.timeseries), MCL_SCHEMA.text);
  let last: Cursor | undefined;

  async function changesAfter(position: number, waitMs: number, signal: AbortSignal): Promise<Backlog> {
    const cursor = last?.sequence === position ? last : { sequence: position, id: '' };
    const tail = await log.waitPast(cursor, waitMs, signal);
    const recent = tail.changes.length > 0 && (await log.withPrevious(tail.changes.slice(0, CHANGES_PER_PAGE)));
    if (recent) return { changes: recent, head: tail.head.sequence };
    const head = (await log.head()).sequence;
    if (head === position) return { changes: [], head };
    return { changes: (await log.changes({ after: position, limit: CHANGES_PER_PAGE })).changes, head };
  }

  return {
    name: CHANGE_OUTBOX,
    async next(position, waitMs, signal) {
      const { changes, head } = await changesAfter(position, waitMs, signal);
      const newest = changes.at(-1);
      if (newest) last = { sequence: newest.sequence, id: newest.id };
      return {
        records: changes.flatMap(
          (change) => changeRecord(change, topics, change.kind === 'aspect' ? versioned : timeseries) ?? [],
        ),
        through: newest?.sequence ?? head,
      };
    },
  };
}

export async function rejectionOutbox(
  rejections: Rejections,
  topics: Topics,
  registry: SchemaRegistry,
): Promise<Outbox> {
  const schemaId = await registry.register(subjectOf(topics.failed), FAILED_MCP_SCHEMA.text);
  return {
    name: 'kafka-rejections',
    async next(position, waitMs, signal) {
      const page = await rejections.after(position, REJECTIONS_PER_PAGE);
      if (page.length === 0) await pause(waitMs, signal);
      return {
        records: page.map((rejection) => failedRecord(rejection, topics.failed, schemaId)),
        through: page.at(-1)?.id ?? position,
      };
    },
  };
}
