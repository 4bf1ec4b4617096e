import { exceeds, type Json, type JsonObject } from './json.js';

const TOKEN = /["]|-?\d[\d.eE+-]*/g;
const INTEGER = /^-?[1-9]\d{15,39}$/;
const MAX_SEARCH_DEPTH = 200;

/** Stands for a bigint while the platform's own parser or serialiser runs. No input can guess it. */
const MARK = `${crypto.getRandomValues(new Uint32Array(4)).join('-')}:`;
const MARKED = new RegExp(`"${MARK}(-?\\d+)"`, 'g');

/** Like `JSON.parse`, but integers beyond 2^53 stay exact. Throws `SyntaxError`. */
export function parseJson(text: string): Json {
  const value = JSON.parse(text) as Json;
  // Looking for a number that may have been rounded is quicker in the value than in the text.
  if (!exceeds(value, MAX_SEARCH_DEPTH, Number.MAX_SAFE_INTEGER)) return value;
  const marked = markLongs(text);
  return marked === undefined ? value : reviveLongs(JSON.parse(marked) as Json);
}

/** The parser's message, alike on every version of Node, and without the text that it quotes, which may be a secret. */
export function syntaxFault(error: unknown): string {
  return (error as SyntaxError).message.replace(/, (\.\.\.)?".*| \(line \d+ column \d+\)$/s, '');
}

/** Parses text that Cadastre itself stored from an object. */
export function parseStored(text: string): JsonObject {
  return parseJson(text) as JsonObject;
}

/** Like `JSON.stringify`, but writes a bigint as its digits. NUL and lone surrogates come out as escapes. */
export function stringifyJson(value: unknown, indent?: number): string {
  try {
    return JSON.stringify(value, undefined, indent);
  } catch {
    const mark = (_key: string, item: unknown): unknown => (typeof item === 'bigint' ? `${MARK}${item}` : item);
    return JSON.stringify(value, mark, indent).replace(MARKED, '$1');
  }
}

/** The same JSON text in pure ASCII, which is how DataHub's clients expect JSON inside a `bytes` field. */
export function toAsciiJson(text: string): string {
  return text.replace(/[\u0080-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

/** Quotes each unsafe integer of valid JSON text. Gives nothing if there is none. */
function markLongs(text: string): string | undefined {
  let marked = '';
  let copied = 0;
  TOKEN.lastIndex = 0;
  for (let token = TOKEN.exec(text); token; token = TOKEN.exec(text)) {
    if (token[0] === '"') TOKEN.lastIndex = endOfString(text, token.index);
    else if (INTEGER.test(token[0]) && !Number.isSafeInteger(Number(token[0]))) {
      marked += `${text.slice(copied, token.index)}"${MARK}${token[0]}"`;
      copied = TOKEN.lastIndex;
    }
  }
  return copied === 0 ? undefined : marked + text.slice(copied);
}

function endOfString(text: string, opening: number): number {
  for (let quote = text.indexOf('"', opening + 1); ; quote = text.indexOf('"', quote + 1)) {
    let backslashes = 0;
    while (text[quote - backslashes - 1] === '\\') backslashes++;
    if (backslashes % 2 === 0) return quote + 1;
  }
}

/** Iterative, because the depth of the text has not been checked yet. */
function reviveLongs(root: Json): Json {
  const holder = { root };
  const pending: object[] = [holder];
  for (let node = pending.pop(); node; node = pending.pop()) {
    for (const [key, item] of Object.entries(node) as [string, Json][]) {
      if (typeof item === 'object' && item !== null) pending.push(item);
      else if (typeof item === 'string' && item.startsWith(MARK)) {
        Object.defineProperty(node, key, { value: BigInt(item.slice(MARK.length)) });
      }
    }
  }
  return holder.root;
}
