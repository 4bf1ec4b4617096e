import { columnName } from '#base/columns';
import { decodeUrnPart } from '#base/urn';
import { fold, labelOf, termsOf, URN } from '#core/indexing';

// A key is a term that stands for a whole value. Keys live in the full-text index beside the words, so one query
// intersects text and filters by skipping through their lists. They start with `_`, which no word does.

/** Every document has it: an index can only subtract from something. */
export const EVERYTHING = '_all';

export const SIMPLE_URN = /^urn:li:[a-z]\w*:([^()]+)$/;
const NAME_TAILS = 3;
const UNDERSCORE = '_'.charCodeAt(0);
const DIGITS = '0123456789abcdefghijklmnopqrstuv';

interface Hash {
  readonly high: number;
  readonly low: number;
}

const presenceKeys = new Map<string, string>();

export function valueKey(field: string, value: string): string {
  return key('=', field, value);
}

export function urnKey(urn: string): string {
  return valueKey(URN, urn);
}

export function presenceKey(field: string): string {
  const known = presenceKeys.get(field) ?? key('?', field);
  presenceKeys.set(field, known);
  return known;
}

/** For a value's `looseForm`. A document has it only if that differs from the value. */
export function looseKey(field: string, loose: string): string {
  return key('~', field, loose);
}

/** What a person would type for a value: `snowflake` for the platform's URN, `email` for a column path, `SUM(t)` for `SUM%28t%29`. */
export function looseForm(value: string): string {
  if (value.startsWith('urn:')) return fold(decodeUrnPart(SIMPLE_URN.exec(value)?.[1] ?? labelOf(value)));
  return fold(columnName(value));
}

/** The keys under which a name is found, from the strictest to the loosest. */
export interface NameKeys {
  readonly verbatim: string;
  readonly folded: string;
  /** The same terms, however they are joined. Absent if the name has none. */
  readonly spelled?: string;
  /** The same terms as the end of a longer, qualified name. */
  readonly tail?: string;
}

export function nameKeys(name: string): NameKeys {
  const trimmed = name.trim();
  const letters = termsOf(trimmed).join('');
  const exact = { verbatim: key('verbatim', trimmed), folded: key('folded', fold(trimmed)) };
  return letters ? { ...exact, spelled: key('spelled', letters), tail: key('tail', letters) } : exact;
}

/** What a document holds for a name: `db.sales.orders` is also the end of a search for `orders` or `sales.orders`. */
export function keysOfName(name: string): string[] {
  const trimmed = name.trim();
  const keys = [key('verbatim', trimmed), key('folded', fold(trimmed))];
  const segments = trimmed.split(/[./]/);
  let letters = '';
  for (let at = segments.length - 1; at >= 0; at--) {
    letters = termsOf(segments[at] ?? '').join('') + letters;
    if (at === 0) keys.push(key('spelled', letters));
    else if (segments.length - at <= NAME_TAILS) keys.push(key('tail', letters));
  }
  return keys;
}

/** 64 bits from two multiplicative hashes: among ten million values, one lookup in 10^12 meets a stranger. */
export function hashOf(text: string, seed: Hash = { high: 0x11c9dc5, low: 0 }): Hash {
  let high = seed.high;
  let low = seed.low ^ text.length;
  for (let at = 0; at < text.length; at++) {
    const unit = text.charCodeAt(at);
    high = Math.imul(high ^ unit, 0x9e3779b1);
    high ^= high >>> 15;
    low = Math.imul(low + unit, 0x85ebca6b);
    low ^= low >>> 13;
  }
  return { high, low };
}

function key(kind: string, field: string, value = ''): string {
  const { high, low } = hashOf(value, hashOf(field, hashOf(kind)));
  // prettier-ignore
  return String.fromCharCode(
    UNDERSCORE,
    digit(high), digit(high >>> 5), digit(high >>> 10), digit(high >>> 15), digit(high >>> 20), digit(high >>> 25), digit(high >>> 30),
    digit(low), digit(low >>> 5), digit(low >>> 10), digit(low >>> 15), digit(low >>> 20), digit(low >>> 25), digit(low >>> 30),
  );
}

/** The code of a letter or digit for the last five bits. Several times faster than `toString(32)`. */
function digit(bits: number): number {
  return DIGITS.charCodeAt(bits & 31);
}
