import { messageOf } from '#base/errors';
import type { Cursor } from '#core/events';
import type { SearchDocument } from '#core/indexing';
import type { Cluster } from '#core/search';
import { documentId, storedDocuments } from '../document.js';

/** A place among a replica's entities, which are in the order of their last change. */
export type OutboxPlace = readonly [sequence: number, node: number];

export function placeAfter(sequence: number): OutboxPlace {
  return [sequence + 1, 0];
}

/** What a replica gives to be written. */
export interface Outbox {
  /** The present documents of the next entities. One that changes meanwhile comes again, later. */
  changedDocuments(after: OutboxPlace): Promise<OutboxPage>;
  /** The ids of the documents that these names are part of. */
  documentIds(urns: readonly string[]): Promise<string[]>;
  outboxStatus(): Promise<OutboxStatus>;
}

/** Read from one state of a replica. */
export interface OutboxPage {
  readonly cursor: Cursor;
  readonly through: OutboxPlace;
  /** Whether no entity follows. Only then are all changes through the cursor given. */
  readonly isLast: boolean;
  /** With each name come all documents of the names that it is linked to, and of their assets. */
  readonly documents: readonly OutgoingDocument[];
  /** The entities that have no document any more. */
  readonly gone: readonly string[];
  /** The names that may be in documents of assets that no longer exist. */
  readonly linked: readonly string[];
  readonly status: OutboxStatus;
}

export interface OutboxStatus {
  /** The hashes of the rules that the replica was indexed by. */
  readonly rules: Readonly<Record<string, string>>;
  readonly purgedAt: number;
  /** The outbox may lack changes up to this sequence. */
  readonly completeAfter: number;
}

export interface OutgoingDocument {
  readonly id: string;
  readonly names: readonly string[];
  readonly json: string;
}

const MAX_REASON_LENGTH = 300;

/** What is stored of one name, or of a cluster. A fault here would come again on every try, so it must not stop the others. */
export function outgoingDocuments(documents: SearchDocument[], cluster?: Cluster): OutgoingDocument[] {
  try {
    return storedDocuments(documents, cluster).map(({ id, source }) => ({
      id,
      names: source.names,
      json: JSON.stringify(source),
    }));
  } catch (error) {
    return documents.map(({ urn }) => standIn({ id: documentId([urn]), names: [urn] }, messageOf(error)));
  }
}

/** Takes the place of a document that cannot be stored, so that its earlier text goes and every broker can name it. */
export function standIn({ id, names }: Omit<OutgoingDocument, 'json'>, why: string): OutgoingDocument {
  const note = { urn: names[0], why: why.slice(0, MAX_REASON_LENGTH) };
  return { id, names, json: JSON.stringify({ refused: names, note }) };
}

/** An empty document, in place of a delete: OpenSearch forgets a deleted one's version after a minute. A rebuild drops them. */
export function tombstone(id: string): OutgoingDocument {
  return { id, names: [], json: '{}' };
}
