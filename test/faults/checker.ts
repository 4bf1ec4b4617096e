import type { Change } from '#core/events';

export const COUNTER = 'editableDatasetProperties';

export type Logged = Pick<
  Change,
  'sequence' | 'id' | 'previousId' | 'kind' | 'time' | 'actor' | 'urn' | 'aspectName' | 'value'
>;

/** Every write puts the next number in an entity's description, and says who wrote it. */
export interface Count {
  readonly urn: string;
  readonly count: number;
  readonly writer: string;
  /** It came after the backup that was then restored. */
  undone?: boolean;
}

export const WAYS = ['key', 'search', 'lineage'] as const;

interface Attempt {
  readonly server: string;
  readonly way: (typeof WAYS)[number];
}

export interface Read extends Attempt {
  /** What had been acknowledged when the read began. */
  readonly acknowledged: number;
  /** What had been sent when it ended. */
  readonly sent: number;
  /** The counts of entities that are always written in one request. */
  readonly seen: readonly number[];
  /** The broker said that it might be behind. */
  readonly warned: boolean;
}

export interface FailedRead extends Attempt {
  readonly why: string;
  /** The fault that may keep this server from answering, if the read met one. */
  readonly excuse?: string;
}

export interface Published {
  readonly urn: string;
  readonly partition: number;
  readonly epoch: number;
  readonly sequence: number;
  /** Absent on a record without values. */
  readonly id?: string;
  readonly bytes: Buffer;
}

/** A delivery that the receiver of a subscription took, whether or not its answer arrived. */
export interface Delivered {
  readonly subscription: string;
  readonly id: string;
  readonly changes: readonly Pick<Logged, 'sequence' | 'time' | 'urn'>[];
}

export interface History {
  /** The whole log, as a follower saw it before any trim. */
  readonly log: readonly Logged[];
  /** What that follower saw, and a restore then took back. */
  readonly undone: readonly Logged[];
  /** The log as the database has it at the end. */
  readonly stored: { readonly changes: readonly Logged[]; readonly trimmedThrough: number };
  readonly purged: ReadonlySet<string>;
  readonly acknowledged: readonly Count[];
  readonly reads: readonly Read[];
  readonly failedReads: readonly FailedRead[];
  /** The versioned topic, each partition in its order. Absent without Kafka. */
  readonly published?: readonly Published[];
  /** In the order of arrival. */
  readonly delivered?: readonly Delivered[];
  /** Kafka records and detached writes that were refused. The workload sends none that should be. */
  readonly rejections: readonly string[];
}

/** Names each way in which a history breaks an invariant of docs/architecture.md. */
export function violations(history: History): string[] {
  const rules = [
    inCommitOrder,
    storedAsFollowed,
    durableOnceAndInOrder,
    readsSawWrites,
    publishedInOrder,
    deliveredInOrder,
  ];
  return rules.flatMap((rule) => [...rule(history)]);
}

export function countIn({ urn, value }: Logged): Count {
  const { description = '', name = '' } = JSON.parse(value ?? '{}');
  return { urn, count: parseInt(description), writer: name };
}

const keyOf = ({ urn, aspectName }: Logged) => `${urn} ${aspectName}`;

function* inCommitOrder({ log }: History): Generator<string> {
  for (const [index, change] of log.entries()) {
    const before = log[index - 1] ?? { sequence: 0, id: '', time: 0 };
    if (change.sequence !== before.sequence + 1) yield `the log has a gap before ${change.sequence}`;
    else if (change.previousId !== before.id) yield `change ${change.sequence} does not chain`;
    if (change.time < before.time) yield `time goes back at ${change.sequence}`;
    if (!change.actor) yield `change ${change.sequence} has no actor`;
  }
}

function* storedAsFollowed({ log, stored, purged }: History): Generator<string> {
  for (const { sequence, id, urn, value } of stored.changes) {
    const followed = log[sequence - 1];
    if (followed?.id !== id) yield `a follower saw a change ${sequence} that is not at that place in the log`;
    else if (purged.has(urn) && value !== null) yield `change ${sequence} keeps its value after a purge`;
    else if (!purged.has(urn) && value !== followed.value) yield `change ${sequence} has another value than it had`;
  }
  const kept = new Set(stored.changes.map(({ sequence }) => sequence));
  const lastOfKey = new Map(log.map((change) => [keyOf(change), change]));
  for (const change of log) {
    const isCurrent = change.kind === 'aspect' && lastOfKey.get(keyOf(change)) === change;
    if ((isCurrent || change.sequence > stored.trimmedThrough) && !kept.has(change.sequence))
      yield `change ${change.sequence} is gone, and no trim may take it`;
  }
}

function* durableOnceAndInOrder({ log, undone, acknowledged, rejections }: History): Generator<string> {
  const isCounted = ({ aspectName }: Logged) => aspectName === COUNTER;
  const latest = new Map<string, number>();
  for (const change of log.filter(isCounted)) {
    const [{ urn, count }, before = 0] = [countIn(change), latest.get(change.urn)];
    if (count !== before + 1)
      yield `change ${change.sequence} counts ${count} after ${before}: lost, doubled or reordered`;
    latest.set(urn, count);
  }
  const textOf = ({ urn, count, writer }: Count) => `${writer} was told that it wrote ${count} to ${urn}`;
  const [inLog, inUndone] = [log, undone].map((all) => new Set(all.filter(isCounted).map(countIn).map(textOf)));
  for (const write of acknowledged) {
    if (!(write.undone ? inUndone : inLog).has(textOf(write))) yield `${textOf(write)}, and the log disagrees`;
  }
  for (const reason of rejections) yield `a good proposal was rejected: ${reason}`;
}

function* readsSawWrites({ reads, failedReads }: History): Generator<string> {
  for (const { server, way, acknowledged, sent, seen, warned } of reads) {
    const read = `a ${way} read of ${server}`;
    if (new Set(seen).size > 1) yield `${read} saw part of a request: ${seen.join(' and ')}`;
    if (warned) continue;
    if (!(Math.min(...seen) >= acknowledged)) yield `${read} saw ${seen[0]} after ${acknowledged} was acknowledged`;
    if (Math.max(...seen) > sent) yield `${read} saw ${seen[0]}, which is not in this log`;
  }
  for (const { server, way, why, excuse } of failedReads) {
    if (!excuse) yield `a ${way} read of ${server} failed, and no fault explains it: ${why}`;
  }
  for (const way of WAYS) {
    if (!reads.some((read) => read.way === way && !read.warned)) yield `no ${way} read was answered without a warning`;
  }
}

function* publishedInOrder({ log, undone, purged, published }: History): Generator<string> {
  if (!published) return;
  const undoneIds = new Set(undone.map(({ id }) => id));
  const seen = new Set<number>();
  const latest = new Map<string, number>();
  for (const { urn, sequence, id, bytes } of published) {
    if (undoneIds.has(id)) continue;
    const change = log[sequence - 1];
    if (change?.urn !== urn || (id === undefined ? !purged.has(urn) : id !== change.id)) {
      yield `Kafka got a change ${sequence} that is not in the log`;
      continue;
    }
    if (id !== undefined && !bytes.includes(change.value ?? '')) yield `Kafka got change ${sequence} without its value`;
    if (seen.has(sequence)) continue;
    if (sequence < (latest.get(urn) ?? 0)) yield `Kafka got change ${sequence} after a later one of ${urn}`;
    seen.add(sequence);
    latest.set(urn, sequence);
  }
  const kept = takenByConsumer(published).filter(({ id }) => !undoneIds.has(id));
  const taken = new Set(kept.map(({ sequence }) => sequence));
  for (const { kind, sequence } of log) {
    if (kind !== 'aspect') continue;
    if (!seen.has(sequence)) yield `change ${sequence} never reached Kafka`;
    else if (!taken.has(sequence)) yield `a consumer that follows the manual skips change ${sequence}`;
  }
}

/** What each subscription of subscriber.ts asks for, of the counts. */
const WATCHED: Record<string, (urn: string) => boolean> = {
  counts: () => true,
  pair: (urn) => urn.includes('dataPlatform:pair,'),
};

function* deliveredInOrder({ log, undone, delivered }: History): Generator<string> {
  if (!delivered) return;
  const nameOf = ({ sequence, time, urn }: Delivered['changes'][number]) => `${sequence} ${time} ${urn}`;
  const wasUndone = new Set(undone.map(nameOf));
  for (const [subscription, watches] of Object.entries(WATCHED)) {
    const owed = log.filter(({ aspectName, urn }) => aspectName === COUNTER && watches(urn)).map(nameOf);
    const contents = new Map<string, string>();
    const arrived = new Set<string>();
    for (const { id, changes } of delivered.filter((each) => each.subscription === subscription)) {
      const names = changes.map(nameOf);
      if ((contents.get(id) ?? String(names)) !== String(names))
        yield `${subscription} got other changes under the id ${id}`;
      // A restore takes back the record of what was sent.
      if (!contents.has(id) && undone.length === 0 && names.some((name) => arrived.has(name)))
        yield `${subscription} got a change again under the new id ${id}`;
      contents.set(id, String(names));
      for (const name of names) if (!wasUndone.has(name)) arrived.add(name);
    }
    const firsts = [...arrived];
    const at = [...owed, undefined].findIndex((name, index) => name !== firsts[index]);
    if (at >= 0)
      yield `${subscription} was owed ${owed[at] ?? 'nothing more'}, and got ${firsts[at] ?? 'nothing more'}`;
  }
}

/** The rule of docs/kafka.md for dropping repeats. */
function takenByConsumer(published: readonly Published[]): Published[] {
  const lastOf = new Map<number, Published>();
  return published.filter((record) => {
    const last = lastOf.get(record.partition);
    const isNew = !last || (record.epoch - last.epoch || record.sequence - last.sequence) > 0;
    if (isNew) lastOf.set(record.partition, record);
    return isNew;
  });
}
