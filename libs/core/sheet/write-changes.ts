import { randomBytes } from 'node:crypto';
import { Failure, LIMITS, messageOf } from '#base/errors';
import { jsonPointer, stringifyJson, type JsonObject } from '#base/json';
import { groupBy } from '#base/multimap';
import type { Principal } from '#core/access';
import { resultOf, type ProposalResult, type SheetRemark } from '#core/api';
import type { DryRun, ProposalSink } from '#core/catalog';
import { SHEET_RUN_PREFIX } from '#core/events';
import type { Operation } from './operations.js';
import type { PlannedChange } from './plan.js';

export interface Writes {
  readonly principal: Principal;
  readonly sink: ProposalSink;
  readonly dryRun: DryRun;
}

/** All that a sheet does to one aspect. */
interface Patch {
  readonly urn: string;
  readonly aspectName: string;
  readonly value: JsonObject;
  readonly headers?: Record<string, string>;
  readonly changes: readonly PlannedChange[];
}

/** Other writers wait for a piece, and a dry run's reply holds each of its aspects twice. */
const PIECE_PATCHES = 2000;
const PIECE_LENGTH = LIMITS.requestBytes / 8;

/** What the catalog would refuse: for lack of permission, or by a rule of the model or a plugin. */
export async function refusalsOf(writes: Writes, changes: readonly PlannedChange[]): Promise<SheetRemark[]> {
  const refusals: SheetRemark[][] = [];
  for (const piece of inPieces(changes)) {
    const results = await preview(writes, piece);
    // A patch that is refused before any state is read keeps the others from being judged.
    const unjudged = piece.filter((_, at) => results[at]?.code === 'aborted');
    refusals.push(remarksOn(piece, results));
    if (unjudged.length > 0) refusals.push(remarksOn(unjudged, await preview(writes, unjudged)));
  }
  return refusals.flat();
}

/** Atomic, as the write will be: an owner may hand an asset over and label it in the same row. */
async function preview({ dryRun, principal }: Writes, piece: readonly Patch[]): Promise<readonly ProposalResult[]> {
  const records = piece.map(({ urn: entityUrn, aspectName, value: json }) => ({
    entityUrn,
    changeType: 'PATCH',
    aspectName,
    aspect: { json },
  }));
  return (await dryRun.preview(principal, { records, atomic: true, edit: true })).results;
}

/** Writes them as one run of edits, and gives its id if it logged anything. Each piece is atomic. */
export async function writeChanges(
  { sink, principal }: Writes,
  changes: readonly PlannedChange[],
): Promise<string | undefined> {
  const runId = `${SHEET_RUN_PREFIX}${new Date().toISOString().slice(0, 10)}-${randomBytes(4).toString('hex')}`;
  let isLogged = false;
  for (const piece of inPieces(changes)) {
    const proposals = piece.map(
      ({ changes, ...patch }) => ({ ...patch, changeType: 'PATCH', systemMetadata: { runId } }) as const,
    );
    try {
      const results = (await sink.submit({ proposals, principal, atomic: true, edit: true })).outcomes.map(resultOf);
      const [refusal] = remarksOn(piece, results);
      if (refusal) throw new Failure('conflict', describeRemark(refusal));
      isLogged ||= results.some(({ status }) => status === 'applied');
    } catch (error) {
      if (!isLogged) throw error;
      const advice = `A part is imported, as run ${runId}: import the file again for the rest, or roll that run back`;
      throw new Failure(error instanceof Failure ? error.code : 'unavailable', `${messageOf(error)}. ${advice}`, {
        cause: error,
      });
    }
  }
  return isLogged ? runId : undefined;
}

export function describeRemark({ row, heading, message }: SheetRemark): string {
  return `row ${row}${heading ? `, column "${heading}"` : ''}: ${message}`;
}

function remarksOn(piece: readonly Patch[], results: readonly ProposalResult[]): SheetRemark[] {
  return results.flatMap(({ error, code }, at) => {
    if (error === undefined || code === 'aborted') return [];
    const message =
      code === 'precondition' ? 'somebody else was saving at the same time. Import the file again' : error;
    return (piece[at]?.changes ?? []).map(({ row, field }) => ({ row, heading: field, message }));
  });
}

function* inPieces(changes: readonly PlannedChange[]): Generator<Patch[]> {
  let [piece, length]: [Patch[], number] = [[], 0];
  for (const patch of patchesOf(changes)) {
    const isFull = piece.length >= PIECE_PATCHES || length >= PIECE_LENGTH;
    // One of an entity's patches may end the writer's access to it.
    if (isFull && patch.urn !== piece.at(-1)?.urn) {
      yield piece;
      [piece, length] = [[], 0];
    }
    piece.push(patch);
    length += stringifyJson(patch.value).length;
  }
  if (piece.length > 0) yield piece;
}

export function* patchesOf(changes: readonly PlannedChange[]): Generator<Patch> {
  const steps = changes.flatMap((change) => change.operations.map((operation) => ({ ...operation, change })));
  for (const group of groupBy(steps, ({ urn, aspectName }) => `${aspectName} ${urn}`).values()) {
    const [{ urn, aspectName, version }] = group as [(typeof steps)[number]];
    const own = [...new Set(group.map(({ change }) => change))];
    const patch = group.map(patchOperation);
    // Every custom role has the type CUSTOM.
    const keys = aspectName === 'ownership' && { arrayPrimaryKeys: { owners: ['owner', 'type', 'typeUrn'] } };
    // Items merge with a write that comes between the plan and the patch. A text would replace it.
    const replacesText = own.some(({ field }) => field === 'description');
    const headers = replacesText ? { 'If-Version-Match': String(version) } : undefined;
    yield { urn, aspectName, value: { patch, ...keys }, headers, changes: own };
  }
}

function patchOperation({ path: steps, value }: Operation): JsonObject {
  const path = jsonPointer(steps);
  return value === undefined ? { op: 'remove', path } : { op: 'add', path, value };
}
