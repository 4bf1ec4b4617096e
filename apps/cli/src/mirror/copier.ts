import { batchesBySize } from '#base/bytes';
import { Failure } from '#base/errors';
import { stringifyJson } from '#base/json';
import type { ProposalResult } from '#core/api';
import type { Client } from '../client.js';
import { resultsOf } from '../ingest/ingest.js';
import type { Pair, PairedEntity } from './catalog-pair.js';
import { lastIngested } from './last-ingested.js';
import { isEdit, markedMetadata, originOf } from './origin.js';
import type { EntityType, RemoteCatalog, Stored } from './remote-catalog.js';

/** What one pair is written as: a plain write, an edit, or one after the other. */
interface Copy {
  readonly pair: Pair;
  readonly plain?: Stored;
  readonly edit?: Stored;
}

export interface Written {
  readonly pair: Pair;
  readonly result: ProposalResult;
  readonly asEdit?: boolean;
}

const PROPOSALS_PER_REQUEST = 1000;
const CHARACTERS_PER_REQUEST = 4 * 2 ** 20;
const ABSENT = -1;

/**
 * Writes to this catalog. Every proposal is on condition that the version here is still the one that was read, so a
 * write that comes in between is never replaced.
 */
export class Copier {
  constructor(
    private readonly client: Client,
    private readonly source: RemoteCatalog,
    /** Deletes are logged under it, so that they can be rolled back. */
    private readonly runId: string,
  ) {}

  async copyAspects(type: EntityType, pairs: readonly Pair[]): Promise<Written[]> {
    const edited = new Set(
      pairs.filter(({ aspectName, source }) => source && aspectName !== type.keyAspect && isEdit(aspectName, source)),
    );
    const ingested = await lastIngested(this.source, type.name, [...edited]);
    const copies = pairs.map((pair): Copy => {
      if (edited.has(pair)) return { pair, plain: ingested.get(pair), edit: pair.source };
      // A run leaves copied edits standing here. If it erased them at the source, an edit takes them back.
      return { pair, plain: pair.source, edit: holdsEdits(pair) ? pair.source : undefined };
    });
    return (await this.copy(copies)).map((written) => ({ ...written, asEdit: edited.has(written.pair) }));
  }

  copyPoints(pairs: readonly Pair[]): Promise<Written[]> {
    return this.copy(pairs.map((pair) => ({ pair, plain: pair.source })));
  }

  async deleteAspects(pairs: readonly Pair[]): Promise<Written[]> {
    const results = await this.propose(pairs, (pair) => this.deletion(pair));
    return [...results].map(([pair, result]) => ({ pair, result }));
  }

  /** All or nothing, with a condition on every aspect that the entity could have. */
  async deleteEntity(type: EntityType, { urn, aspects }: PairedEntity): Promise<ProposalResult | undefined> {
    const keyLast = type.versioned
      .toReversed()
      .map((aspectName) => aspects.find((pair) => pair.aspectName === aspectName) ?? { urn, aspectName });
    const body = `[${keyLast.map((pair) => this.deletion(pair)).join(',')}]`;
    const { results } = await this.client.call('POST /api/v1/proposals', { atomic: true }, body);
    return results.find(({ status, code }) => status === 'rejected' && code !== 'aborted') ?? results.at(-1);
  }

  private async copy(copies: readonly Copy[]): Promise<Written[]> {
    const plain = await this.propose(copies, (copy) => copy.plain && this.upsert(copy, copy.plain));
    const edits = await this.propose(
      copies,
      (copy) => copy.edit && this.upsert(copy, copy.edit, plain.get(copy)?.version),
      true,
    );
    return copies.map((copy) => {
      const [first, second] = [plain.get(copy), edits.get(copy)];
      const result = second?.status === 'unchanged' && first?.status === 'applied' ? first : (second ?? first);
      if (!result) throw new Failure('unavailable', 'the server did not answer for every proposal');
      return { pair: copy.pair, result };
    });
  }

  private upsert({ pair, plain, edit }: Copy, stored: Stored, version = pair.local?.version): string {
    const { urn, aspectName } = pair;
    const isMerged = plain === stored && edit !== undefined && pair.local !== undefined;
    const mark = { from: this.source.base, aspectName, holdsEdits: edit !== undefined, isMerged };
    return stringifyJson({
      entityUrn: urn,
      changeType: 'UPSERT',
      aspectName,
      aspect: { json: stored.value },
      systemMetadata: markedMetadata(stored, mark),
      headers: { 'If-Version-Match': String(version ?? ABSENT) },
    });
  }

  private deletion({ urn, aspectName, local }: Pair): string {
    return stringifyJson({
      entityUrn: urn,
      changeType: 'DELETE',
      aspectName,
      systemMetadata: { runId: this.runId },
      headers: { 'If-Version-Match': String(local?.version ?? ABSENT) },
    });
  }

  /** Sends the proposal of each item that has one. Each stands alone. */
  private async propose<Item>(
    items: readonly Item[],
    proposalOf: (item: Item) => string | undefined,
    edit?: true,
  ): Promise<Map<Item, ProposalResult>> {
    const post = async (texts: readonly string[]): Promise<readonly ProposalResult[]> =>
      (await this.client.call('POST /api/v1/proposals', { atomic: false, edit }, `[${texts.join(',')}]`)).results;
    const results = new Map<Item, ProposalResult>();
    const proposals = proposalsOf(items, proposalOf);
    for (const request of batchesBySize(
      proposals,
      ({ text }) => text.length,
      CHARACTERS_PER_REQUEST,
      PROPOSALS_PER_REQUEST,
    )) {
      const texts = request.map(({ text }) => text);
      for (const [at, result] of (await resultsOf(post, texts)).entries())
        results.set(request[at]?.item as Item, result);
    }
    return results;
  }
}

function holdsEdits({ aspectName, local }: Pair): boolean {
  return local !== undefined && originOf(aspectName, local).holdsEdits === true;
}

/** Makes each text only when it is asked for, so that a request's worth is held at a time. */
function* proposalsOf<Item>(
  items: readonly Item[],
  proposalOf: (item: Item) => string | undefined,
): Generator<{ item: Item; text: string }> {
  for (const item of items) {
    const text = proposalOf(item);
    if (text !== undefined) yield { item, text };
  }
}
