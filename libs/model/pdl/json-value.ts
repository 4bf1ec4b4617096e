import { LIMITS } from '#base/errors';
import { parseJson, setOwn, type Json, type JsonObject } from '#base/json';
import type { Token, Tokens } from './tokens.js';

const LITERALS = new Map<string, Json>([
  ['true', true],
  ['false', false],
  ['null', null],
]);

/** Is told where each object starts. */
export type ObjectListener = (object: JsonObject, start: Token) => void;

/** Reads a JSON value as PDL has them: commas are optional and comments are allowed. */
export function readJson(tokens: Tokens, onObject?: ObjectListener, depth = 0): Json {
  const token = tokens.peek();
  if (depth > LIMITS.jsonDepth) throw tokens.error(token, `this value nests more than ${LIMITS.jsonDepth} levels`);
  if (token.kind === 'string') return readString(tokens);
  if (token.kind === 'number') return readNumber(tokens);
  if (tokens.accept('[')) {
    const items: Json[] = [];
    while (!tokens.accept(']')) items.push(readJson(tokens, onObject, depth + 1));
    return items;
  }
  if (tokens.accept('{')) {
    const object: JsonObject = {};
    onObject?.(object, token);
    while (!tokens.accept('}')) {
      if (tokens.peek().kind !== 'string') throw tokens.unexpected('a key in double quotes or "}"');
      const key = readString(tokens);
      tokens.expect(':', 'after the key');
      setOwn(object, key, readJson(tokens, onObject, depth + 1));
    }
    return object;
  }
  const literal = LITERALS.get(token.text);
  if (literal === undefined) throw tokens.unexpected('a JSON value');
  tokens.next();
  return literal;
}

function readString(tokens: Tokens): string {
  const token = tokens.next();
  if (!token.text.includes('\\')) return token.text.slice(1, -1);
  try {
    return JSON.parse(token.text.replace(/[\t\n]/g, (blank) => (blank === '\t' ? '\\t' : '\\n'))) as string;
  } catch {
    throw tokens.error(token, 'this string has an escape that JSON does not know: write \\\\ for a backslash');
  }
}

function readNumber(tokens: Tokens): Json {
  const token = tokens.next();
  if (/^-?0\d/.test(token.text)) throw tokens.error(token, 'a number cannot start with a 0');
  if (!Number.isFinite(Number(token.text))) throw tokens.error(token, 'this number is too large');
  return parseJson(token.text);
}
