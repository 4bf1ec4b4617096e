import { LIMITS } from '#base/errors';
import { isJsonObject, isLong, stringifyJson, type Json, type JsonObject } from '#base/json';
import { NO_RUN, type Source } from '#core/events';
import { sourceOf } from '#core/sources';
import { isOverBytes } from './aspect-value.js';
import { Refusal } from './refusal.js';

/** Where a write came from. Its key aspect and its side effects share it. */
export interface Provenance {
  readonly runId: string;
  readonly source: Source;
  /** JSON text. */
  readonly systemMetadata: string;
}

const MAX_BYTES = 1024 * 1024;

const isText = (value: Json | undefined): boolean => typeof value === 'string';
const isTextMap = (value: Json): boolean => isJsonObject(value) && Object.values(value).every(isText);

/** What a sender may set. Versions and stamps are the server's, so a client that echoes them changes nothing. */
const FIELDS: readonly [name: string, fits: (value: Json) => boolean, expected: string][] = [
  ['lastObserved', isLong, 'a whole number'],
  ['runId', isText, 'a string'],
  ['lastRunId', isText, 'a string'],
  ['pipelineName', isText, 'a string'],
  ['registryName', isText, 'a string'],
  ['registryVersion', isText, 'a string'],
  ['properties', isTextMap, 'a map of strings'],
  ['schemaVersion', isLong, 'a whole number'],
];

const NAMES = FIELDS.map(([name]) => name);

/** What the proposals of a request have in common. */
interface Sender {
  readonly actor: string;
  readonly edit: boolean;
  readonly now: number;
}

/** The proposals of a request mostly carry the same metadata, and then share one copy of its text. */
export function provenanceReader(sender: Sender): (sent: JsonObject | undefined) => Provenance {
  let last: { sent: JsonObject | undefined; provenance: Provenance } | undefined;
  return (sent) => {
    const earlier = last?.sent;
    if (!last || NAMES.some((name) => sent?.[name] !== earlier?.[name]))
      last = { sent, provenance: provenanceOf(sent, sender) };
    return last.provenance;
  };
}

export function runOf({ runId }: Provenance): string | undefined {
  return runId === NO_RUN ? undefined : runId;
}

/** The same write, as if no person had made it. */
export function withoutEdit(provenance: Provenance): Provenance {
  const { source, runId } = provenance;
  return source.kind === 'edit' ? { ...provenance, source: sourceOf(runId, undefined, source.name) } : provenance;
}

function provenanceOf(sent: JsonObject | undefined, { actor, edit, now }: Sender): Provenance {
  const kept: JsonObject = { lastObserved: now, runId: NO_RUN };
  for (const [name, fits, expected] of FIELDS) {
    const value = sent?.[name];
    if (value === undefined || value === null || value === '' || value === 0) continue;
    if (!fits(value)) throw new Refusal('invalid', `systemMetadata.${name}: must be ${expected}`);
    kept[name] = value;
  }
  const runId = kept.runId as string;
  if (runId.includes('\0') || !runId.isWellFormed() || isOverBytes(runId, LIMITS.runIdBytes)) {
    throw new Refusal(
      'invalid',
      `systemMetadata.runId: must be text without NUL, within the limit of ${LIMITS.runIdBytes} bytes`,
    );
  }
  const systemMetadata = stringifyJson(kept);
  if (isOverBytes(systemMetadata, MAX_BYTES)) throw new Refusal('tooLarge', 'systemMetadata: over the limit of 1 MiB');
  const source: Source = edit ? { kind: 'edit', name: actor } : sourceOf(runId, kept.pipelineName, actor);
  return { runId, source, systemMetadata };
}
