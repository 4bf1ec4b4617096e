import { analyseAscii, MAX_TERM_LENGTH, type Analysis } from './ascii-words.js';

/** A piece of text that is searched for as one. */
export interface Term {
  /** Folded. */
  readonly text: string;
  /** Where it is in the text as written. */
  readonly start: number;
  readonly end: number;
}

/** A run of letters and digits, and its pieces: `CustomerOrders2` has three. */
export interface Word extends Term {
  readonly parts: readonly Term[];
}

/** Scripts that put no spaces between words. Each character is a term, and neighbours are matched as a phrase. */
const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}ー`;
/** Syntax that says nothing about an entity: URN heads, escapes in URNs, and the type notes in column paths. */
const NOISE = /urn:li:\w+:|%2[89C]|\[(?:version|type|key)=[^\]]{0,200}\]/g;
const MAYBE_NOISY = /[:%[]/;
const WORD = new RegExp(
  String.raw`(?:[${UNSPACED}]\p{M}*)+|\p{Extended_Pictographic}|(?:(?![${UNSPACED}])[\p{L}\p{N}]\p{M}*)+`,
  'gu',
);
const ASCII_WORD = /[A-Za-z0-9]+/g;
const STARTS_UNSPACED = new RegExp(`^[${UNSPACED}]`, 'u');
const CHARACTER = /\p{sc=Hangul}[\u1160-\u11ff]*|\P{M}[\p{M}\uff9e\uff9f]*/gu;
const PART_BOUNDARY =
  /(?=\p{Lu})(?<=\p{Ll}\p{M}*)|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})|(?<=\p{L}{3})(?=\p{N})|(?<=\p{N})(?=\p{L}{3})/u;
const PLAIN = /^(?:[A-Za-z][a-z]*|[A-Z]+|[0-9]+)$/;
const NOT_ASCII = /[\u0080-\uffff]/;
/** Latin, Greek and Cyrillic accents, Hebrew and Arabic vowel points, and variation selectors. Other marks spell words. */
const ACCENTS = /(?=\p{M})[\u0300-\u036f\u0591-\u05c7\u064b-\u065f\ufe00-\ufe0f]/gu;
const UNACCENTED = new Map(Object.entries({ ß: 'ss', æ: 'ae', œ: 'oe', ø: 'o', ł: 'l', đ: 'd', ı: 'i', ς: 'σ' }));
const UNDECOMPOSED = new RegExp(`[${[...UNACCENTED.keys()].join('')}]`, 'g');

/** Drops what people do not type reliably: case, accents and character width. */
export function fold(text: string): string {
  if (!NOT_ASCII.test(text)) return text.toLowerCase();
  const bare = text.normalize('NFKD').toLowerCase().replace(ACCENTS, '');
  return bare.replace(UNDECOMPOSED, (letter) => UNACCENTED.get(letter) ?? letter).normalize('NFC');
}

export function isUnspaced(text: string): boolean {
  return STARTS_UNSPACED.test(text);
}

/** The one analysis for documents, queries and highlights. No term holds ASCII other than letters and digits. */
export function wordsOf(text: string): Word[] {
  const clean = withoutNoise(text);
  const words: Word[] = [];
  let at = 0;
  // Several times faster than `matchAll`, which copies its pattern.
  for (const written of clean.match(wordPatternFor(clean)) ?? []) {
    const word = toWord(written, clean.indexOf(written, at));
    if (word.text !== '') words.push(word);
    at = word.end;
  }
  return words;
}

export function analyse(text: string): Analysis {
  const clean = withoutNoise(text);
  const ascii = analyseAscii(clean);
  if (ascii) return ascii;
  const [terms, joined] = [[] as string[], [] as string[]];
  for (const written of clean.match(WORD) ?? []) {
    const word = toWord(written, 0);
    for (const part of word.parts) terms.push(part.text);
    if (word.parts.length > 1 && !isUnspaced(written)) joined.push(word.text);
  }
  return { terms, joined };
}

export function termsOf(text: string): string[] {
  return analyse(text).terms;
}

/** A term and its English singular or plural. */
export function inflections(term: string): string[] {
  if (!/^[a-z]{3,}$/.test(term)) return [term];
  if (/[^aeiou]y$/.test(term)) return [term, `${term.slice(0, -1)}ies`];
  if (/..ies$/.test(term)) return [term, `${term.slice(0, -3)}y`];
  if (/(ss|x|ch|sh)es$/.test(term)) return [term, term.slice(0, -2)];
  if (/(ss|us|x|ch|sh)$/.test(term)) return [term, `${term}es`];
  return [term, term.endsWith('s') ? term.slice(0, -1) : `${term}s`];
}

export function withoutNoise(text: string): string {
  return MAYBE_NOISY.test(text) ? text.replace(NOISE, (noise) => ' '.repeat(noise.length)) : text;
}

function wordPatternFor(text: string): RegExp {
  return NOT_ASCII.test(text) ? WORD : ASCII_WORD;
}

function toWord(written: string, start: number): Word {
  const end = start + written.length;
  if (PLAIN.test(written)) {
    const text = written.slice(0, MAX_TERM_LENGTH).toLowerCase();
    return { text, start, end, parts: [{ text, start, end }] };
  }
  const pieces = isUnspaced(written) ? (written.match(CHARACTER) ?? []) : written.split(PART_BOUNDARY);
  const parts: Term[] = [];
  let at = start;
  for (const piece of pieces) {
    const text = termText(piece);
    if (text) parts.push({ text, start: at, end: at + piece.length });
    at += piece.length;
  }
  return { text: parts.length > 0 ? termText(written) : '', start, end, parts };
}

/** Folding can bring punctuation back: `⑴` becomes `(1)`. */
function termText(written: string): string {
  return fold(written.slice(0, MAX_TERM_LENGTH).toWellFormed()).replace(/[^a-z0-9\u0080-\uffff]/g, '');
}
