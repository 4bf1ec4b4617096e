// Most text is ASCII, and indexing spends much of its time on it. This is `wordsOf` for such text, without regular expressions.

export interface Analysis {
  readonly terms: string[];
  /** Each word that was cut into several terms. */
  readonly joined: string[];
}

export const MAX_TERM_LENGTH = 64;

const [OTHER, LOWER, UPPER, DIGIT] = [0, 1, 2, 4];
const LETTER = LOWER | UPPER;
const ASCII_END = 128;
const KINDS = Uint8Array.from({ length: ASCII_END }, (_, code) => {
  const character = String.fromCharCode(code);
  return /[a-z]/.test(character) ? LOWER : /[A-Z]/.test(character) ? UPPER : /\d/.test(character) ? DIGIT : OTHER;
});

/** Nothing unless all of the text is ASCII. */
export function analyseAscii(text: string): Analysis | undefined {
  const terms: string[] = [];
  const joined: string[] = [];
  let wordStart = 0;
  let termStart = 0;
  let previous = OTHER;
  let kindsInWord = OTHER;
  for (let at = 0; at <= text.length; at++) {
    const code = at < text.length ? text.charCodeAt(at) : 0;
    if (code >= ASCII_END) return undefined;
    const kind = KINDS[code] ?? OTHER;
    if (previous === OTHER) {
      wordStart = termStart = at;
      kindsInWord = OTHER;
    } else if (kind === OTHER) {
      terms.push(termOf(text, termStart, at, kindsInWord));
      if (termStart > wordStart) joined.push(termOf(text, wordStart, at, kindsInWord));
    } else if ((kind !== previous || kind === UPPER) && startsPart(text, at)) {
      terms.push(termOf(text, termStart, at, kindsInWord));
      termStart = at;
    }
    kindsInWord |= kind;
    previous = kind;
  }
  return { terms, joined };
}

function termOf(text: string, start: number, end: number, kinds: number): string {
  const written = text.slice(start, Math.min(end, start + MAX_TERM_LENGTH));
  return kinds & UPPER ? written.toLowerCase() : written;
}

/** As at the `O` of `newOrder` and `SQLOrder`, the `2` of `order2` and the `o` of `2order`. */
function startsPart(text: string, at: number): boolean {
  if (is(DIGIT, text, at)) return is(LETTER, text, at - 3, 3);
  if (is(DIGIT, text, at - 1)) return is(LETTER, text, at, 3);
  return is(UPPER, text, at) && (is(LOWER, text, at - 1) || is(LOWER, text, at + 1, 2));
}

function is(kinds: number, text: string, from: number, count = 1): boolean {
  if (from < 0 || from + count > text.length) return false;
  for (let at = from; at < from + count; at++) if (!((KINDS[text.charCodeAt(at)] ?? OTHER) & kinds)) return false;
  return true;
}
