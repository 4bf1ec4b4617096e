import { getOwn, isJsonObject, setOwn, type Json, type JsonObject } from '#base/json';
import { MAX_NESTING } from './declaration.js';
import { readJson } from './json-value.js';
import type { Documented } from './schema.js';
import type { Tokens } from './tokens.js';

/** Reads the doc comment and the `@` properties that may come before a declaration, field, symbol or type. */
export function readPreamble(tokens: Tokens): Documented {
  let { doc } = tokens.peek();
  let properties: JsonObject | undefined;
  while (tokens.peek().kind === 'property') {
    const token = tokens.next();
    const segments = Array.from(token.text.matchAll(/`([^`]+)`|[\w-]+/g), ([plain, escaped]) => escaped ?? plain);
    if (segments.length > MAX_NESTING) throw tokens.error(token, `this property nests more than ${MAX_NESTING} levels`);
    const value = tokens.accept('=') ? readJson(tokens) : true;
    const nested = segments.reduceRight<Json>((inner, segment) => ({ [segment]: inner }), value);
    if (!mergeInto((properties ??= {}), nested)) throw tokens.error(token, `${token.text} is already set`);
    doc ??= tokens.peek().doc;
  }
  return { ...(doc !== undefined && { doc }), ...(properties && { properties }) };
}

/** `@a.b = 1` adds to an earlier `@a = {...}`. False if the two set the same key. */
function mergeInto(target: Json, addition: Json | undefined): boolean {
  if (!isJsonObject(target) || !isJsonObject(addition)) return false;
  return Object.entries(addition).every(([key, value]) => {
    const present = getOwn(target, key);
    if (present !== undefined) return mergeInto(present, value);
    setOwn(target, key, value ?? null);
    return true;
  });
}
