import { memberOf, type JsonObject } from '#base/json';
import { entityTypeOf, partsOf } from '#base/urn';
import type { Fields } from './document.js';
import { ENTITY_NAME, PLATFORM, URN } from './search-schema.js';

/** They belong to a table or a job, are found on its page, and mostly go by a hash. Lists for people have them only on request. */
export const UNLISTED_TYPES = ['assertion', 'dataProcessInstance', 'platformResource', 'query'];

/** The folder that a new entity is given if its key suggests none. */
const DEFAULT_FOLDER = 'Default';

/**
 * Where browsing shows an entity: its platform, or '' if it has none, then the steps below that. They are those of its browse path,
 * unless that leaves out its container: browsing then continues upwards from the container's own place. A path that only repeats
 * the key gives way to legacy `browsePaths`.
 */
export function placeOf(fields: Fields, aspects: ReadonlyMap<string, JsonObject>): string[] {
  const platform = fields.get(PLATFORM)?.[0] ?? '';
  const steps = stepsOf(aspects.get('browsePathsV2'));
  const container = fields.get('container')?.[0];
  if (container !== undefined) return [platform, ...(steps.includes(container) ? steps : [container])];
  const legacy = legacySteps(fields, platform);
  return [platform, ...(legacy.length > 0 && repeatsKey(steps, fields.get(URN)?.[0] ?? '') ? legacy : steps)];
}

export function decodePlace(place: string): string[] {
  return JSON.parse(place) as string[];
}

/** A step that is an entity goes by its URN, whatever its `id` says. */
function stepsOf(browsePath: JsonObject | undefined): string[] {
  const path = browsePath?.path;
  return (Array.isArray(path) ? path : [])
    .map((step) => memberOf(step, 'urn') ?? memberOf(step, 'id'))
    .flatMap((step) => (typeof step === 'string' && step !== '' ? [step.toWellFormed()] : []));
}

function repeatsKey(steps: readonly string[], urn: string): boolean {
  if (steps.length === 0 || (steps.length === 1 && steps[0] === DEFAULT_FOLDER)) return true;
  const folders = entityTypeOf(urn) === 'dataset' ? segmentsOf(partsOf(urn)[1] ?? '') : [];
  return steps.flatMap(segmentsOf).every((step, at) => step === folders[at]);
}

/** A legacy path may start with the environment and the platform, and end with the entity. None of those is a folder. */
function legacySteps(fields: Fields, platform: string): string[] {
  const steps = fields.get('browsePaths')?.[0]?.split('/').filter(Boolean) ?? [];
  if (steps.length === 0) return [];
  const above = new Set([partsOf(platform)[0], ...(fields.get('origin') ?? fields.get('env') ?? [])].map(lowerCase));
  while (steps.length > 0 && above.delete(lowerCase(steps[0]))) steps.shift();
  const name = fields.get(ENTITY_NAME)?.[0] ?? '';
  if ([name, segmentsOf(name).at(-1)].map(lowerCase).includes(lowerCase(steps.at(-1)))) steps.pop();
  return steps;
}

function segmentsOf(name: string): string[] {
  return name.split(/[./]/).filter(Boolean);
}

function lowerCase(text: string | undefined): string | undefined {
  return text?.toLowerCase();
}
