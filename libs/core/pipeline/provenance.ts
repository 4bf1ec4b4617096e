import { LIMITS } from '#base/errors';
import { isJsonObject, isLong, stringifyJson, type Json, type JsonObject } from '#base/json';
import { NO_RUN } from '#core/events';
import { isOverBytes } from './aspect-value.js';
import { Refusal } from './refusal.js';

/** Where a write came from. Its key aspect and its side effects share it. */
export interface Provenance {
  readonly runId: string;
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

let last: { sent: JsonObject | undefined; now: number; provenance: Provenance } | undefined;

/** The proposals of a batch mostly carry the same metadata, and then share one copy of its text. */
export function readProvenance(sent: JsonObject | undefined, now: number): Provenance {
  const earlier = last?.sent;
  if (last?.now !== now || NAMES.some((name) => sent?.[name] !== earlier?.[name]))
    last = { sent, now, provenance: provenanceOf(sent, now) };
  return last.provenance;
}

function provenanceOf(sent: JsonObject | undefined, now: number): Provenance {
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
  return { runId, systemMetadata };
}
