import { Injectable } from '@nestjs/common';
import type { z } from 'zod';
import { Failure } from '#base/errors';
import { parseStored, stringifyJson } from '#base/json';
import { entityTypeOf } from '#base/urn';
import { requireOperation, type Principal, type ReadScope } from '#core/access';
import { LogSource } from '#core/catalog';
import { withoutRollbackMark, type StoredAspect } from '#core/events';
import { AvroSchemas, CurrentAspects, StreamPositions } from '#storage/postgres';
import { Writer } from '../writer/writer.js';
import { LOG_FILE_VERSION, type logHeader } from './log-file.js';

const DEFINITION = 'propertyDefinition';

/** Streams of the whole log, or of the present. Each checks permission before it returns, and reads a page at a time. */
@Injectable()
export class Exports {
  constructor(
    private readonly writer: Writer,
    private readonly log: LogSource,
    private readonly current: CurrentAspects,
    private readonly schemas: AvroSchemas,
  ) {}

  async wholeLog(principal: Principal): Promise<AsyncIterable<string>> {
    requireOperation(principal, 'export');
    if (principal.readScope !== null)
      throw new Failure('forbidden', `the log holds every entity, and ${principal.actor} may read only some`);
    const { head, positions } = await this.writer.locked(async (log) => ({
      head: log.head,
      positions: await new StreamPositions(log.sql).all(),
    }));
    return this.lines({
      format: 'cadastre-log',
      version: LOG_FILE_VERSION,
      head: head.sequence,
      trimmedThrough: head.trimmedThrough,
      streams: [...positions].map(([stream, position]) => ({ stream, ...position })),
      schemas: await this.schemas.list(),
    });
  }

  /** DataHub's file format. */
  present(principal: Principal): AsyncIterable<string> {
    requireOperation(principal, 'export');
    return proposalsOf(this.definitionsFirst(principal.readScope));
  }

  /** A catalog that ingests the file refuses a structured property's value until it has the definition. */
  private async *definitionsFirst(scope: ReadScope): AsyncGenerator<StoredAspect[]> {
    yield await this.current.aspectsUnder('urn:li:structuredProperty:', DEFINITION, scope);
    for await (const page of this.current.all(scope)) yield page.filter(({ aspectName }) => aspectName !== DEFINITION);
  }

  private async *lines(header: z.infer<typeof logHeader>): AsyncGenerator<string> {
    yield `${JSON.stringify(header)}\n`;
    let count = 0;
    for (let sequence = 0; sequence < header.head;) {
      const page = await this.log.page({ after: { sequence, id: '' }, trimmedThrough: header.trimmedThrough });
      if (page.trimmedThrough !== header.trimmedThrough)
        throw new Failure('conflict', 'the log was trimmed during the export');
      const changes = page.changes.filter((change) => change.sequence <= header.head);
      yield changes.map((change) => `${JSON.stringify(change)}\n`).join('');
      count += changes.length;
      sequence = page.through;
    }
    yield `${JSON.stringify({ end: true, changes: count })}\n`;
  }
}

async function* proposalsOf(pages: AsyncIterable<StoredAspect[]>): AsyncGenerator<string> {
  let separator = '';
  yield '[';
  for await (const page of pages) {
    if (page.length === 0) continue;
    yield `${separator}\n${page.map(proposalText).join(',\n')}`;
    separator = ',';
  }
  yield '\n]\n';
}

function proposalText({ urn, aspectName, value, systemMetadata }: StoredAspect): string {
  const sent = withoutRollbackMark(systemMetadata);
  const envelope = { entityType: entityTypeOf(urn), entityUrn: urn, changeType: 'UPSERT', aspectName };
  return stringifyJson({ ...envelope, aspect: { json: parseStored(value) }, systemMetadata: sent });
}
