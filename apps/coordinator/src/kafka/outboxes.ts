import { FAILED_MCP_SCHEMA, MCL_SCHEMA } from '#avro';
import { changeRecord, pause, type Topics } from '#kafka';
import type { LogReader, Rejections } from '#store';
import { subjectOf, type SchemaRegistry } from '../schema-registry/schema-registry.js';
import { failedRecord } from './failed-record.js';
import type { Outbox } from './relay.js';

export const CHANGE_OUTBOX = 'kafka-changes';

const CHANGES_PER_PAGE = 2000;
/** Each may hold a record of megabytes. */
const REJECTIONS_PER_PAGE = 50;

export async function changeOutbox(log: LogReader, topics: Topics, registry: SchemaRegistry): Promise<Outbox> {
  const versioned = await registry.register(subjectOf(topics.versioned), MCL_SCHEMA.text);
  const timeseries = await registry.register(subjectOf(topics.timeseries), MCL_SCHEMA.text);
  return {
    name: CHANGE_OUTBOX,
    async next(position, waitMs, signal) {
      const head = await log.waitPast(position, waitMs, signal);
      if (head.sequence === position) return { records: [], through: position };
      const { changes } = await log.changes({ after: position, limit: CHANGES_PER_PAGE });
      return {
        records: changes.flatMap(
          (change) => changeRecord(change, topics, change.kind === 'aspect' ? versioned : timeseries) ?? [],
        ),
        through: changes.at(-1)?.sequence ?? head.sequence,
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
