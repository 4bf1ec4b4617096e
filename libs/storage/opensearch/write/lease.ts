import { randomUUID } from 'node:crypto';
import { oneAtATime } from '#base/async';
import type { Connection } from '../connection.js';
import { ONE_COPY_IF_POSSIBLE, QUICK, type Indices } from '../indices.js';

const ID = 'writer';
const LEASE_MS = 5000;

interface Claim {
  /** Empty once it is released. */
  readonly owner: string;
  /** Of the owner's replica. */
  readonly sequence: number;
}

interface Stored {
  readonly _source?: Claim;
  readonly _seq_no?: number;
  readonly _primary_term?: number;
  readonly error?: unknown;
}

/** What a contender has seen of the holder, with the times on its own clock since which that has not changed. */
interface Watch {
  readonly stored: Stored;
  readonly silentSince: number;
  readonly stuckSince: number;
}

/**
 * The right to write a catalog's indices: one document in OpenSearch, changed only by compare-and-set. No clocks are compared: a
 * contender takes over once it has itself watched the holder fall silent, or stand still while the log went on.
 */
export class WriterLease {
  /** Rises each time that this owner takes it. Absent while it is known not to hold it. */
  term?: number;
  private terms = 0;
  private watch?: Watch;
  private readonly owner = randomUUID();
  private readonly index: string;
  private readonly connection: Connection;
  private readonly enqueue = oneAtATime();

  constructor(
    indices: Indices,
    private readonly leaseMs = LEASE_MS,
  ) {
    this.index = `${indices.alias}.lease`;
    this.connection = indices.connection;
  }

  /** Renews it, or if `mayTake` takes it when that is due. To be called several times within a lease. */
  claim(sequence: number, mayTake: boolean, signal: AbortSignal): Promise<void> {
    return this.enqueue(async () => {
      // Time in which OpenSearch did not answer says nothing of the holder.
      const { watch } = this;
      this.watch = undefined;
      const stored = await this.read(signal);
      if (stored._source?.owner !== this.owner) {
        this.term = undefined;
        if (!this.isDue(stored, sequence, watch) || !mayTake) return;
        if (stored.error) await this.createIndex(signal);
      }
      const holds = await this.write(stored, { owner: this.owner, sequence }, signal);
      this.term = holds ? (this.term ?? ++this.terms) : undefined;
    });
  }

  /** Lets another take over at once. If OpenSearch is what failed, it runs out by itself. */
  release(): Promise<void> {
    return this.enqueue(async () => {
      if (this.term === undefined) return;
      this.term = undefined;
      const signal = AbortSignal.timeout(1000);
      const stored = await this.read(signal);
      if (stored._source?.owner === this.owner) await this.write(stored, { owner: '', sequence: 0 }, signal);
    }).catch(() => undefined);
  }

  private isDue(stored: Stored, sequence: number, earlier: Watch | undefined): boolean {
    const holder = stored._source;
    if (!holder?.owner) return true;
    const now = performance.now();
    const isSilent = earlier && earlier.stored._seq_no === stored._seq_no;
    const isStuck = earlier?.stored._source?.sequence === holder.sequence && holder.sequence < sequence;
    const [silentSince, stuckSince] = [isSilent ? earlier.silentSince : now, isStuck ? earlier.stuckSince : now];
    this.watch = { stored, silentSince, stuckSince };
    return now - silentSince >= this.leaseMs || now - stuckSince >= 2 * this.leaseMs;
  }

  private async read(signal: AbortSignal): Promise<Stored> {
    const { body } = await this.connection.send<Stored>((client) => client.get({ index: this.index, id: ID }), {
      ...QUICK,
      signal,
      accept: [404],
    });
    return body;
  }

  /** False if someone else has written since `stored` was read. */
  private async write(stored: Stored, claim: Claim, signal: AbortSignal): Promise<boolean> {
    const condition = stored._source
      ? { if_seq_no: stored._seq_no, if_primary_term: stored._primary_term }
      : { op_type: 'create' as const };
    const { status } = await this.connection.send(
      (client) => client.index({ index: this.index, id: ID, ...condition, body: claim }),
      { ...QUICK, signal, accept: [409] },
    );
    return status !== 409;
  }

  /** Another broker may have been quicker, which is a 400. */
  private async createIndex(signal: AbortSignal): Promise<void> {
    const body: object = { settings: { ...ONE_COPY_IF_POSSIBLE, number_of_shards: 1 }, mappings: { enabled: false } };
    await this.connection.send((client) => client.indices.create({ index: this.index, body }), {
      signal,
      accept: [400],
    });
  }
}
