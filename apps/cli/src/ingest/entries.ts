import { LIMITS } from '#base/errors';
import { isJsonObject, nestsDeeperThan, stringifyJson, type Json } from '#base/json';
import { BrokenFile } from '#base/text-file';
import { NO_RUN, type Proposal } from '#core/events';
import { proposalsInFile, readRecords } from '#protocols/datahub-wire/files';
import { systemCause, type Source } from './sources.js';

/** One proposal or OpenLineage event of a file, as the text to send or with the reason why it cannot be sent. */
export type Entry = {
  readonly file: string;
  readonly line: number;
  readonly urn?: string;
  readonly aspectName?: string;
} & Content;

type Content =
  | { readonly mcp: string; readonly runId: string }
  | { readonly event: string; readonly runId: string }
  | { readonly error: string };

export interface FileFault {
  readonly file: string;
  readonly line?: number;
  readonly column?: number;
  readonly error: string;
}

export interface ReadOptions {
  /** Replaces the run that a file names. */
  readonly runId?: string;
  /** For proposals that name no run, so that every ingest can be rolled back. */
  readonly defaultRunId: string;
  onBytes(count: number): void;
  onFault(fault: FileFault): void;
}

/** The proposals of all sources in order. A broken file ends at its fault, and the next one is still read. */
export async function* entriesOf(sources: readonly Source[], reading: ReadOptions): AsyncGenerator<Entry> {
  for (const source of sources) {
    const file = source.name;
    try {
      for await (const { line, value } of readRecords(counting(source.open(), reading), file)) {
        if (isEvent(value)) {
          yield { file, line, ...sendableEvent(value, reading) };
          continue;
        }
        for (const proposal of proposalsInFile(value)) {
          const content = 'unreadable' in proposal ? { error: proposal.unreadable } : sendable(proposal, reading);
          yield { file, line, urn: proposal.urn, aspectName: proposal.aspectName, ...content };
        }
      }
    } catch (error) {
      const place = error instanceof BrokenFile ? { line: error.line, column: error.column } : {};
      reading.onFault({ file, ...place, error: systemCause(error) });
    }
  }
}

/** Empty if it cannot be sent. */
export function textOf(entry: Entry): string {
  return 'mcp' in entry ? entry.mcp : 'event' in entry ? entry.event : '';
}

async function* counting(chunks: AsyncIterable<Buffer>, reading: ReadOptions): AsyncGenerator<Buffer> {
  for await (const chunk of chunks) {
    reading.onBytes(chunk.length);
    yield chunk;
  }
}

/** Even a bad event has one of these, and no proposal does. */
function isEvent(record: Json): boolean {
  return isJsonObject(record) && ['eventTime', 'eventType', 'job', 'schemaURL'].some((member) => member in record);
}

function sendableEvent(event: Json, { runId, defaultRunId }: ReadOptions): Content {
  if (nestsDeeperThan(event, LIMITS.jsonDepth))
    return { error: `the event nests deeper than the limit of ${LIMITS.jsonDepth}` };
  return { event: stringifyJson(event), runId: runId ?? defaultRunId };
}

function sendable(proposal: Proposal, reading: ReadOptions): Content {
  const { urn, entityKey, value, systemMetadata, ...rest } = proposal;
  const own = systemMetadata?.runId;
  const runId = reading.runId ?? (typeof own === 'string' && own !== '' && own !== NO_RUN ? own : reading.defaultRunId);
  const mcp = stringifyJson({
    ...rest,
    entityUrn: urn,
    entityKeyAspect: entityKey === undefined ? undefined : { json: entityKey },
    aspect: value === undefined ? undefined : { json: value },
    systemMetadata: { ...systemMetadata, runId },
  });
  if (Buffer.byteLength(mcp) + '[]'.length <= LIMITS.requestBytes) return { mcp, runId };
  return { error: `the proposal is over the limit of ${LIMITS.aspectBytes / 2 ** 20} MiB for an aspect` };
}
