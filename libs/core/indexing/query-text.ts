import { LIMITS, quote } from '#base/errors';
import { parseUrn } from '#base/urn';
import type { Criterion } from '#core/catalog';
import { parseCriterion } from './filter-text.js';
import type { SearchSchema } from './search-schema.js';
import { isUnspaced, termsOf, wordsOf, type Word } from './words.js';

/** What a person typed, taken apart. There are no syntax errors: whatever is not syntax is words. */
export interface QueryText {
  /** As typed, trimmed. */
  readonly typed: string;
  /** The text without its filters, exclusions and quotation marks: maybe a name. */
  readonly name: string;
  readonly isUrn: boolean;
  /** Their positions are in `typed`. */
  readonly words: readonly Word[];
  /** Terms that must come together and exactly so. */
  readonly phrases: readonly (readonly string[])[];
  readonly excluded: readonly (readonly string[])[];
  readonly criteria: readonly Criterion[];
  /** For each clause that looks like a filter and was read as words, why it is none. */
  readonly warnings: readonly string[];
  /** It has more words than a query takes. The rest do not narrow the search, which bounds the cost of a pasted page. */
  readonly isCut: boolean;
}

const CLAUSE = /(-?)([A-Za-z_]\w{0,100}(?:\.[^\s:"“”]{1,200})?:)?(?:["“]([^"“”]*)["”]|([^\s"“”]+))/g;

const segmenter = new Intl.Segmenter('zh', { granularity: 'word' });

export function parseQueryText(schema: SearchSchema, text: string): QueryText {
  const typed = /^[\s*]*$/.test(text) ? '' : text.trim().slice(0, LIMITS.queryCharacters).toWellFormed();
  const [words, phrases, excluded, criteria] = [[] as Word[], [] as string[][], [] as string[][], [] as Criterion[]];
  const warnings: string[] = [];
  const query = { typed, words, phrases, excluded, criteria, warnings };
  if (parseUrn(typed).ok) return { ...query, name: typed, isUrn: true, isCut: false };

  const pieces: string[] = [];
  let termsLeft: number = LIMITS.queryWords;
  const within = <T>(terms: readonly T[]): T[] => {
    const kept = terms.slice(0, Math.max(termsLeft, 0));
    termsLeft -= terms.length;
    return kept;
  };
  for (const { 0: clause, 1: minus, 2: field, 3: quoted, 4: bare, index } of typed.matchAll(CLAUSE)) {
    const criterion =
      field && field !== 'urn:' ? parseCriterion(schema, `${minus}${field}${quoted ?? bare}`) : undefined;
    if (criterion?.ok === false && !bare?.startsWith('//'))
      warnings.push(`${quote(clause)} was read as words, not as a filter: ${criterion.error}`);
    if (criterion?.ok) criteria.push(criterion.value);
    else if (minus && /^-["“\p{L}]/u.test(clause)) excluded.push(within(termsOf(clause)));
    else if (quoted !== undefined) {
      phrases.push(within(termsOf(field ?? '')), within(termsOf(quoted)));
      pieces.push((field ?? '') + quoted);
    } else {
      for (const word of wordsOf(clause).flatMap(segment))
        words.push(shifted({ ...word, parts: within(word.parts) }, index));
      if (clause !== '*') pieces.push(clause);
    }
  }
  return {
    ...query,
    name: pieces.join(' '),
    isUrn: false,
    isCut: termsLeft < 0,
    words: words.filter(({ parts }) => parts.length > 0),
    phrases: phrases.filter((terms) => terms.length > 0),
    excluded: excluded.filter((terms) => terms.length > 0),
  };
}

/** The words in groups, as spaces divide them: `fct_orders gold` has two. */
export function wordGroups({ typed, words }: QueryText): Word[][] {
  const groups: Word[][] = [];
  for (const [at, word] of words.entries()) {
    const gap = typed.slice(words[at - 1]?.end, word.start);
    if (at === 0 || /\s/.test(gap) || isUnspaced(word.text)) groups.push([word]);
    else groups.at(-1)?.push(word);
  }
  return groups;
}

/** Splits a run of a script without spaces into its words, which then need not be neighbours in a document. */
function segment(word: Word): Word[] {
  if (!isUnspaced(word.text)) return [word];
  const parts = word.parts.slice(0, LIMITS.queryWords);
  const segments = segmenter.segment(parts.map(({ text }) => text).join(''));
  const words: Word[] = [];
  let offset = 0;
  for (const part of parts) {
    const last = segments.containing(offset)?.index === offset ? undefined : words.pop();
    words.push({
      text: (last?.text ?? '') + part.text,
      start: last?.start ?? part.start,
      end: part.end,
      parts: [...(last?.parts ?? []), part],
    });
    offset += part.text.length;
  }
  return words;
}

function shifted(word: Word, by: number): Word {
  const parts = word.parts.map((part) => ({ ...part, start: part.start + by, end: part.end + by }));
  return { text: word.text, start: word.start + by, end: word.end + by, parts };
}
