import type { Change } from '#core/events';

export const COUNTER = 'editableDatasetProperties';

/** Every write puts the next number in an entity's description, and says who wrote it. */
export interface Count {
  readonly urn: string;
  readonly count: number;
  readonly writer: string;
}

export interface Read {
  /** What had been acknowledged when the read began. */
  readonly acknowledged: number;
  /** The counts of entities that are always written in one request. */
  readonly seen: readonly number[];
  /** The broker said that it might be behind. */
  readonly warned: boolean;
}

export interface History {
  readonly log: readonly Change[];
  readonly acknowledged: readonly Count[];
  readonly reads: readonly Read[];
  /** What a follower of the log saw while the faults went on. */
  readonly followed: readonly Pick<Change, 'sequence' | 'id'>[];
  /** The versioned topic, each partition in its order. Absent without Kafka. */
  readonly published?: readonly { urn: string; sequence: number }[];
  /** Kafka records and detached writes that were refused. The workload sends none that should be. */
  readonly rejections: readonly string[];
}

/** Names each way in which a history breaks an invariant of docs/architecture.md. */
export function violations(history: History): string[] {
  return [inCommitOrder, durableOnceAndInOrder, readsSawWrites, publishedInOrder].flatMap((rule) => [...rule(history)]);
}

function* inCommitOrder({ log, followed }: History): Generator<string> {
  for (const [index, change] of log.entries()) {
    const before = log[index - 1] ?? { sequence: 0, id: '', time: 0 };
    if (change.sequence !== before.sequence + 1) yield `the log has a gap before ${change.sequence}`;
    else if (change.previousId !== before.id) yield `change ${change.sequence} does not chain`;
    if (change.time < before.time) yield `time goes back at ${change.sequence}`;
    if (!change.actor) yield `change ${change.sequence} has no actor`;
  }
  for (const [index, { sequence, id }] of followed.entries()) {
    if (log[index]?.id !== id) yield `a follower saw a change ${sequence} that is not at that place in the log`;
  }
}

function* durableOnceAndInOrder({ log, acknowledged, rejections }: History): Generator<string> {
  const writers = new Map<string, string[]>();
  for (const { urn, aspectName, value, sequence } of log) {
    if (aspectName !== COUNTER) continue;
    const { description, name } = JSON.parse(value ?? '{}') as { description?: string; name?: string };
    const logged = writers.get(urn) ?? [];
    if (Number(description) !== logged.length + 1)
      yield `change ${sequence} counts ${description} after ${logged.length}: lost, doubled or reordered`;
    logged[Number(description) - 1] = name ?? '';
    writers.set(urn, logged);
  }
  for (const { urn, count, writer } of acknowledged) {
    if (writers.get(urn)?.[count - 1] !== writer)
      yield `${writer} was told that it wrote ${count} to ${urn}, and the log disagrees`;
  }
  for (const reason of rejections) yield `a good proposal was rejected: ${reason}`;
}

function* readsSawWrites({ reads }: History): Generator<string> {
  for (const { acknowledged, seen, warned } of reads) {
    if (new Set(seen).size > 1) yield `a read saw part of a request: ${seen.join(' and ')}`;
    if (!warned && Math.min(...seen) < acknowledged)
      yield `a read saw ${seen[0]} after ${acknowledged} was acknowledged`;
  }
}

function* publishedInOrder({ log, published }: History): Generator<string> {
  if (!published) return;
  const seen = new Set<number>();
  const latest = new Map<string, number>();
  for (const { urn, sequence } of published) {
    if (seen.has(sequence)) continue;
    if (sequence < (latest.get(urn) ?? 0)) yield `Kafka got change ${sequence} after a later one of ${urn}`;
    seen.add(sequence);
    latest.set(urn, sequence);
  }
  for (const { kind, sequence } of log)
    if (kind === 'aspect' && !seen.has(sequence)) yield `change ${sequence} never reached Kafka`;
}
