import { didYouMean, LIMITS, ok, quote, refused, type Result } from '#base/errors';
import { getOwn, type JsonObject } from '#base/json';
import { formatUrn, parseUrn, type Urn } from '#base/urn';
import { partCountFault } from './check/urn-reference.js';
import type { AspectSpec, EntitySpec, Model } from './model.js';

export interface CheckedUrn {
  /** In its one spelling: a tuple of one part has lost its parentheses. */
  readonly urn: string;
  readonly entity: EntitySpec;
  /** The value of the entity's key aspect. */
  readonly key: JsonObject;
}

const SPACE = 0x20;

/** Checks the URN that a proposal writes to. */
export function checkUrn(model: Model, text: string): Result<CheckedUrn> {
  const parsed = textFault(text) ?? parseUrn(text);
  if (!parsed.ok) return parsed;
  const { entityType, parts, namespace } = parsed.value;
  const entity = model.entity(entityType);
  if (!entity) return refused(unknownEntityType(model, entityType));
  const key = entity.keyOf(parsed.value);
  if (!key.ok) return refused(`${quote(text)} is not a valid ${entity.name} URN: ${key.error}`);
  if (parts.length > 1) return ok({ urn: text, entity, key: key.value });
  const urn = formatUrn(entityType, parts, namespace);
  return (urn === text ? undefined : textFault(urn)) ?? ok({ urn, entity, key: key.value });
}

export function unknownEntityType(model: Model, name: string): string {
  return `unknown entity type ${quote(name)}.${didYouMean(name, model.entities.keys())} To add a type, load a model that defines it with --models DIR.`;
}

export function unknownAspect(entity: EntitySpec, name: string): string {
  return `${entity.name} has no aspect ${quote(name)}.${didYouMean(name, entity.aspects.keys())}`;
}

function textFault(text: string): Result<never> | undefined {
  const bytes = Buffer.byteLength(text);
  if (bytes > LIMITS.urnBytes)
    return refused(`the URN ${quote(text, 80)} has ${bytes} bytes; the limit is ${LIMITS.urnBytes} bytes`);
  if (text.includes('\0')) return refused(`the URN ${quote(text)} contains a NUL character`);
  if (!text.isWellFormed()) return refused(`the URN ${quote(text)} contains half of a surrogate pair`);
  if (text.includes('␟'))
    return refused(`the URN ${quote(text)} contains U+241F, which separates browse paths: write %E2%90%9F`);
  if (text.charCodeAt(0) <= SPACE || text.charCodeAt(text.length - 1) <= SPACE)
    return refused(`the URN ${quote(text)} starts or ends with whitespace`);
  return undefined;
}

/** A URN's parts are the fields of the key aspect, by position. */
export function keyOf(entityName: string, keyAspect: AspectSpec, urn: Urn): Result<JsonObject> {
  const { fields } = keyAspect.record;
  const fault = partCountFault(urn, { entityName, fields });
  if (fault !== undefined) return refused(fault);
  const key: JsonObject = {};
  fields.forEach(({ name }, at) => (key[name] = urn.parts[at]));
  const [problem] = keyAspect.check(key).problems;
  return problem ? refused(`${problem.path}: ${problem.message}`) : ok(key);
}

/** Refuses a key that would not read back from its URN as the same key. */
export function urnOf(entityName: string, keyAspect: AspectSpec, key: JsonObject): Result<string> {
  const parts: string[] = [];
  for (const field of keyAspect.record.fields) {
    const part = getOwn(key, field.name) ?? field.default;
    if (typeof part !== 'string' || part === '')
      return refused(`${field.name}: a URN needs this field, as a string that is not empty`);
    parts.push(part);
  }
  const text = formatUrn(entityName, parts);
  const urn = parseUrn(text);
  if (!urn.ok) return urn;
  const readBack = keyOf(entityName, keyAspect, urn.value);
  if (!readBack.ok) return readBack;
  return parts.every((part, at) => part === urn.value.parts[at])
    ? ok(text)
    : refused(`${quote(text)} names another key: write %28, %29 and %2C for parentheses and commas`);
}
