import { Injectable } from '@nestjs/common';
import type { z } from 'zod';
import { Failure, unlessFailure } from '#base/errors';
import { parseStored, stringifyJson } from '#base/json';
import { Logger } from '#base/logger';
import { groupBy } from '#base/multimap';
import { entityTypeOf } from '#base/urn';
import { requireOperation, type Principal, type ReadScope } from '#core/access';
import { LogSource, TrimHold } from '#core/catalog';
import { withoutRollbackMark, type Change, type StoredAspect } from '#core/events';
import { AvroSchemas, CurrentAspects, Database, Repeats, StoredSources, StreamPositions } from '#storage/postgres';
import { Writer } from '../writer/writer.js';
import { LOG_FILE_VERSION, type ExportedChange, type logHeader } from './log-file.js';

const DEFINITION = 'propertyDefinition';

/** Streams of the whole log, or of the present. Each checks permission before it returns, and reads a page at a time. */
@Injectable()
export class Exports {
  constructor(
    private readonly writer: Writer,
    private readonly database: Database,
    private readonly log: LogSource,
    private readonly current: CurrentAspects,
    private readonly schemas: AvroSchemas,
    private readonly logger: Logger,
  ) {}

  async wholeLog(principal: Principal): Promise<AsyncIterable<string>> {
    requireOperation(principal, 'export');
    if (principal.readScope !== null)
      throw new Failure('forbidden', `the log holds every entity, and ${principal.actor} may read only some`);
    return this.holdingTrims(principal, (hold) => this.lines(hold));
  }

  /** DataHub's file format. */
  present(principal: Principal): Promise<AsyncIterable<string>> {
    requireOperation(principal, 'export');
    return this.holdingTrims(principal, (hold) => proposalsOf(this.definitionsFirst(principal.readScope), hold));
  }

  /** The stream has begun when it is returned, because ending a generator that has not would not release the hold. */
  private async holdingTrims(
    { actor }: Principal,
    open: (hold: TrimHold) => AsyncGenerator<string>,
  ): Promise<AsyncIterable<string>> {
    const hold = await TrimHold.take(this.log, `export by ${actor}`, this.logger);
    async function* held(): AsyncGenerator<string> {
      try {
        const text = open(hold);
        const first = await text.next();
        yield '';
        if (!first.done) yield first.value;
        yield* text;
      } finally {
        await hold.release();
      }
    }
    const stream = held();
    await stream.next();
    return stream;
  }

  private async header(): Promise<z.infer<typeof logHeader>> {
    const { head, positions } = await this.writer.locked(async (log) => ({
      head: log.head,
      positions: await new StreamPositions(log.sql).all(),
    }));
    return {
      format: 'cadastre-log',
      version: LOG_FILE_VERSION,
      head: head.sequence,
      trimmedThrough: head.trimmedThrough,
      streams: [...positions].map(([stream, position]) => ({ stream, ...position })),
      schemas: await this.schemas.list(),
    };
  }

  /** A catalog that ingests the file refuses a structured property's value until it has the definition. */
  private async *definitionsFirst(scope: ReadScope): AsyncGenerator<StoredAspect[]> {
    yield await this.current.aspectsUnder('urn:li:structuredProperty:', DEFINITION, scope);
    for await (const page of this.current.all(scope)) yield page.filter(({ aspectName }) => aspectName !== DEFINITION);
  }

  private async *lines(hold: TrimHold): AsyncGenerator<string> {
    const header = await this.header();
    yield `${JSON.stringify(header)}\n`;
    let count = 0;
    for (let sequence = 0; sequence < header.head;) {
      hold.moveTo(sequence);
      const request = { after: { sequence, id: '' }, trimmedThrough: header.trimmedThrough };
      const page = await unlessFailure('conflict', this.log.page(request));
      if (!page || page.trimmedThrough > Math.max(sequence, header.trimmedThrough)) {
        this.logger.warn(`a trim passed an export, which ends unfinished at sequence ${sequence} of ${header.head}`);
        throw new Failure('conflict', 'the log was trimmed during the export');
      }
      const changes = page.changes.filter((change) => change.sequence <= header.head);
      yield (await this.withSources(sequence, changes)).map((change) => `${JSON.stringify(change)}\n`).join('');
      count += changes.length;
      sequence = page.through;
    }
    yield `${JSON.stringify({ end: true, changes: count })}\n`;
  }

  private async withSources(after: number, changes: readonly Change[]): Promise<ExportedChange[]> {
    const sequences = changes.map(({ sequence }) => sequence);
    const ledgers = await new StoredSources(this.database).between(after, sequences.at(-1) ?? after);
    const repeats = groupBy(await new Repeats(this.database).of(sequences), ({ sequence }) => sequence);
    return changes.map((change) => ({
      ...change,
      sources: ledgers.get(change.sequence),
      repeats: repeats.get(change.sequence)?.map(({ runId, item }) => ({ runId, item })),
    }));
  }
}

async function* proposalsOf(pages: AsyncIterable<StoredAspect[]>, hold: TrimHold): AsyncGenerator<string> {
  let separator = '';
  yield '[';
  for await (const page of pages) {
    hold.moveTo(0);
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
