import { isDeepStrictEqual } from 'node:util';
import { unavailable } from './connection.js';
import type { Indices } from './indices.js';
import { INDEX_DEFINITION } from './mapping.js';
import { scroll } from './scroll.js';
import { placeAfter, type Outbox, type OutboxPage, type OutgoingDocument } from './write/outbox.js';

const MAX_PROBLEMS = 100;

export interface Audit {
  readonly indices: Indices;
  /** An index whose cursor is at or past `sequence`. */
  readonly index: string;
  /** A replica that was built from the log, and stands still at `sequence`. */
  readonly rebuilt: Outbox;
  readonly sequence: number;
  /** Takes that replica to the head of the log, and gives the head. */
  readonly catchUp: () => Promise<number>;
  readonly signal: AbortSignal;
}

interface Source {
  readonly names?: string[];
  readonly refused?: string[];
}

interface Stored {
  readonly _version?: number;
  readonly _source?: Source;
  readonly error?: { readonly type: string };
}

interface Finding {
  readonly names: readonly string[];
  readonly version: number;
  /** Absent if the document is as it should be. */
  readonly fault?: string;
}

/** Names the documents in which an index differs from what the log gives, while it is being written. Never quotes a value. */
export async function auditIndex(audit: Audit): Promise<string[]> {
  const problems = new Set<string>();
  let unlisted = 0;
  const report = (names: readonly string[], fault: string): void => {
    if (problems.size === MAX_PROBLEMS) unlisted++;
    else problems.add(`OpenSearch document ${names.join(' + ')} ${fault}`);
  };
  const later: Finding[] = [];
  for (const findings of [expected(audit), unexpected(audit)]) {
    for await (const finding of findings) {
      if (finding.version > audit.sequence) later.push(finding);
      else if (finding.fault) report(finding.names, finding.fault);
    }
  }

  // A document of a later version is excused if the log has changed one of its names since.
  const head = await audit.catchUp();
  const changed = new Set<string>();
  for await (const { documents, gone } of pages(audit.rebuilt, audit.sequence))
    for (const name of [...gone, ...documents.flatMap(({ names }) => names)]) changed.add(name);
  for (const { names, version, fault } of later) {
    if (fault && !names.some((name) => changed.has(name))) report(names, fault);
    else if (version > head) report(names, 'has a version beyond the log');
  }
  return unlisted > 0 ? [...problems, `and ${unlisted} more`] : [...problems];
}

async function* expected({ indices, index, rebuilt, signal }: Audit): AsyncGenerator<Finding> {
  for await (const { documents } of pages(rebuilt, 0)) {
    if (documents.length === 0) continue;
    const { body } = await indices.connection.send<{ docs: Stored[] }>(
      (client) => client.mget({ index, body: { ids: documents.map(({ id }) => id) } }),
      { signal },
    );
    for (const [at, document] of documents.entries()) {
      const { _version: version = 0, _source: source, error } = body.docs[at] ?? {};
      if (error) throw unavailable(`cannot read the index: ${error.type}`);
      yield { names: document.names, version, fault: faultOf(document, source) };
    }
  }
}

function faultOf({ json }: OutgoingDocument, source: Source | undefined): string | undefined {
  if (source?.refused) return 'was refused';
  if (!source || Object.keys(source).length === 0) return 'is missing';
  const wanted = JSON.parse(json) as Record<string, unknown>;
  for (const field of INDEX_DEFINITION.mappings._source.excludes) delete wanted[field];
  return isDeepStrictEqual(source, wanted) ? undefined : 'differs from a rebuild';
}

async function* unexpected({ indices, index, rebuilt, signal }: Audit): AsyncGenerator<Finding> {
  const fields = ['names', 'refused'];
  const query = { bool: { should: fields.map((field) => ({ exists: { field } })) } };
  const namesIn = ({ names, refused }: Source): string[] => [names ?? refused ?? []].flat();
  await indices.refresh(index, signal);
  const search = { query, _source: fields, version: true };
  for await (const hits of scroll<Source>(indices.connection, index, search, signal)) {
    const known = new Set(await rebuilt.documentIds(hits.flatMap(({ _source }) => namesIn(_source).slice(0, 1))));
    for (const { _id, _source, _version: version = 0 } of hits)
      if (!known.has(_id)) yield { names: namesIn(_source), version, fault: 'is in the index but not in a rebuild' };
  }
}

async function* pages(outbox: Outbox, after: number): AsyncGenerator<OutboxPage> {
  for (
    let page = await outbox.changedDocuments(placeAfter(after));
    ;
    page = await outbox.changedDocuments(page.through)
  ) {
    yield page;
    if (page.isLast) return;
  }
}
