import { Failure, isFailure, LIMITS, nearest } from '#base/errors';
import { isJsonObject, memberOf, parseStored, type JsonObject } from '#base/json';
import { appendTo } from '#base/multimap';
import type { ProposalResult, ProposalsReply } from '#core/api';
import { BREAKING_ASPECTS } from '#core/diff';
import type { Client } from '../client.js';
import { entriesOf, type Entry } from '../ingest/entries.js';
import type { Source } from '../ingest/sources.js';
import { faultLine } from '../ingest/tally.js';
import type { NameMap } from './name-map.js';
import type { Remarks } from './report.js';

/** An aspect as it is in the catalog, and as the files would leave it. */
export interface Versions {
  readonly before?: JsonObject;
  readonly after?: JsonObject;
}

/** Each entity that the files name, with the aspects that they state, changed or not. */
export type ProposedChange = ReadonlyMap<string, ReadonlyMap<string, Versions>>;

type Sendable = Entry & { readonly mcp: string };
/** The proposals for one entity, in the order of the files. */
type Unit = readonly Sendable[];

/** The verdict rests on these. Another aspect can only clear a reader, so without it the gate errs on the safe side. */
const JUDGED = [...BREAKING_ASPECTS, 'upstreamLineage', 'dataJobInputOutput'];
const BATCH = { proposals: LIMITS.proposalsPerRequest, bytes: 8 * 2 ** 20 };

/**
 * Has the server decide the files' proposals without storing them. A dry run sees earlier proposals only within its request, so all
 * those of one entity travel together, wherever they are in the files.
 */
export async function tryFiles(
  client: Client,
  sources: readonly Source[],
  map: NameMap,
  remarks: Remarks,
): Promise<ProposedChange> {
  const units = await unitsOf(sources, map, remarks);
  if (units.length === 0) throw new Failure('invalid', 'the files hold no proposal');
  const change = new Map<string, Map<string, Versions>>();

  const send = async (batch: readonly Unit[]): Promise<void> => {
    const entries = batch.flat();
    try {
      const body = `[${entries.map(({ mcp }) => mcp).join(',')}]`;
      const reply = await client.call('POST /api/v1/proposals', { atomic: false, dryRun: true }, body);
      record(change, entries, reply, remarks);
    } catch (error) {
      if (!isFailure(error, 'tooLarge') && !isFailure(error, 'invalid')) throw error;
      const half = Math.ceil(batch.length / 2);
      if (batch.length > 1) return send(batch.slice(0, half)).then(() => send(batch.slice(half)));
      const essential = essentialOf(entries);
      if (essential.length < entries.length) return send([essential]);
      if (entries[0]) refuse(entries[0], error.message, remarks);
    }
  };
  for (const batch of batchesOf(units)) await send(batch);
  for (const [{ urn } = {}] of units) if (urn !== undefined && !change.has(urn)) change.set(urn, new Map());
  return change;
}

async function unitsOf(sources: readonly Source[], map: NameMap, remarks: Remarks): Promise<Unit[]> {
  const units = new Map<string | undefined, Sendable[]>();
  const entries = entriesOf(sources, {
    defaultRunId: 'gate',
    onBytes: () => undefined,
    onFault(fault) {
      throw new Failure('invalid', faultLine(fault));
    },
  });
  for await (const entry of entries) {
    const urn = entry.urn && map.apply(entry.urn);
    if ('mcp' in entry) appendTo(units, urn, { ...entry, urn, mcp: map.apply(entry.mcp) });
    else refuse(entry, 'error' in entry ? entry.error : 'an OpenLineage event cannot be judged', remarks);
  }
  return [...units.values()].map((unit) => (fits(unit.length, bytesOf(unit)) ? unit : essentialOf(unit)));
}

/** What the verdict needs of an entity that has too many proposals for one request. An UPSERT ends what came before it. */
function essentialOf(unit: Unit): Unit {
  const judged = unit.filter(isJudged);
  const keyOf = ({ urn, aspectName }: Sendable): string => `${aspectName} ${urn}`;
  const lastWhole = new Map(
    judged.flatMap((entry, at) => (entry.urn && wholeValueOf(entry) ? [[keyOf(entry), at]] : [])),
  );
  return judged.filter((entry, at) => at >= (lastWhole.get(keyOf(entry)) ?? 0));
}

function* batchesOf(units: readonly Unit[]): Generator<Unit[]> {
  let [batch, proposals, bytes]: [Unit[], number, number] = [[], 0, 0];
  for (const unit of units) {
    const size = bytesOf(unit);
    if (batch.length > 0 && !fits(proposals + unit.length, bytes + size)) {
      yield batch;
      [batch, proposals, bytes] = [[], 0, 0];
    }
    batch.push(unit);
    proposals += unit.length;
    bytes += size;
  }
  yield batch;
}

function fits(proposals: number, bytes: number): boolean {
  return proposals <= BATCH.proposals && bytes <= BATCH.bytes;
}

function bytesOf(unit: Unit): number {
  return unit.reduce((sum, { mcp }) => sum + Buffer.byteLength(mcp), 0);
}

function record(
  change: Map<string, Map<string, Versions>>,
  entries: Unit,
  { results, changes = [] }: ProposalsReply,
  remarks: Remarks,
): void {
  const aspectsOf = (urn: string): Map<string, Versions> => {
    const aspects = change.get(urn) ?? new Map<string, Versions>();
    change.set(urn, aspects);
    return aspects;
  };
  for (const { kind, urn, aspectName, previousValue, value, withheld } of changes) {
    if (kind !== 'aspect') continue;
    if (withheld !== undefined && JUDGED.includes(aspectName))
      remarks.doubt('A value is withheld', `${urn} ${aspectName}: ${withheld}`);
    const aspects = aspectsOf(urn);
    aspects.set(aspectName, { before: previousValue, ...aspects.get(aspectName), after: value });
  }
  const shown = new Set(changes.map(({ urn }) => urn));
  for (const [at, entry] of entries.entries()) {
    const result: ProposalResult = results[at] ?? { status: 'rejected', error: 'the server did not answer for it' };
    const { status, urn = entry.urn, aspectName } = result;
    if (status === 'rejected') refuse(entry, result.error ?? 'rejected', remarks);
    else if (urn === undefined) continue;
    else if (status === 'applied' && !shown.has(urn) && isJudged(entry))
      remarks.doubt('A change cannot be compared without READ on its entity', urn);
    else if (status === 'unchanged' && aspectName !== undefined && !aspectsOf(urn).has(aspectName)) {
      const value = wholeValueOf(entry);
      if (value) aspectsOf(urn).set(aspectName, { before: value, after: value });
    }
  }
}

function refuse(entry: Entry, reason: string, remarks: Remarks): void {
  const detail = `${entry.file}:${entry.line}: ${reason}`;
  if (isJudged(entry)) remarks.doubt('A proposal that may be breaking was rejected', detail);
  else remarks.warn('A proposal that cannot be breaking was rejected', detail);
}

/** A mistyped name counts too, and so does no name, which deletes an entity. */
function isJudged({ aspectName }: Entry): boolean {
  return !aspectName || nearest(aspectName, JUDGED) !== undefined;
}

function wholeValueOf({ mcp }: Sendable): JsonObject | undefined {
  const { changeType, aspect } = parseStored(mcp);
  const value = memberOf(aspect, 'json');
  return changeType === 'UPSERT' && isJsonObject(value) ? value : undefined;
}
