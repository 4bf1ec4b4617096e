import { Failure, quote } from '#base/errors';
import type { Criterion } from '#core/catalog';
import { isProse } from './field-names.js';
import { comparisonIn, filteredField, parseCriterion } from './filter-text.js';
import type { Term } from './query-tokens.js';
import type { SearchSchema } from './search-schema.js';
import { hasWildcard, starPattern, unescaped } from './wildcards.js';

/** `structured` is what follows `/q` on DataHub's routes, and `simple` their other text. */
export type Dialect = 'native' | 'simple' | 'structured';

/** What one term asks for. */
export type Leaf =
  | { readonly kind: 'words'; readonly text: string }
  /** A word with wildcards, in any searched field. */
  | { readonly kind: 'pattern'; readonly pattern: string }
  | { readonly kind: 'filter'; readonly criterion: Criterion };

type Comparison = Omit<Criterion, 'field' | 'negated'>;

const EXISTS: Comparison = { condition: 'EXISTS', values: [] };
const FUZZY = /(?<!\\)~\d*(\.\d+)?$/;
/** In a field's value, and after `/q` in any word. */
const UNSUPPORTED: readonly (readonly [RegExp, what: string])[] = [
  [/(?<!\\)\^\d+(\.\d+)?$/, 'boosting'],
  [/^\/.*\/$/s, 'a regular expression'],
  [/^[[{](?!version=)/, 'a range other than [low TO high]'],
  [/(?<!\\)"/, 'an unclosed quotation mark'],
];

/** `isNegated` is only for judging a name that may be a field: taken for a word, an unknown one would exclude nothing. */
export function leafOf(schema: SearchSchema, term: Term, dialect: Dialect, isNegated: boolean): Leaf {
  const { field: written, value, form, source } = term;
  if (dialect !== 'native' && form === 'bare' && FUZZY.test(value))
    throw unsupported('fuzzy and proximity search', term);
  if (dialect === 'structured') requireSupported(term);
  if (written === undefined) return unfielded(term, dialect);
  if (dialect === 'native' && form !== 'range') {
    const criterion = parseCriterion(schema, `${written}:${value}`);
    return criterion.ok ? { kind: 'filter', criterion: criterion.value } : { kind: 'words', text: source };
  }

  const name = unescaped(written === '_exists_' ? value : written).replace(/\.delimited$/, '');
  const field = filteredField(schema, name, value);
  const isMeantAsField = dialect === 'structured' || isNegated || form === 'range' || /^_|[a-z][A-Z]/.test(written);
  if (!field.ok && isMeantAsField) throw refusal(field.error);
  if (value === '' && (dialect === 'structured' || isNegated)) throw refusal(`${quote(source)} lacks a value`);
  if (!field.ok || value === '') return { kind: 'words', text: source };
  requireSupported(term);
  const comparison = written === '_exists_' ? EXISTS : comparisonOf(term, dialect);
  return { kind: 'filter', criterion: { field: field.value, ...comparison, negated: false } };
}

export function refusal(why: string): Failure {
  return new Failure('invalid', `query: ${why}`);
}

function requireSupported(term: Term): void {
  const [, what] = UNSUPPORTED.find(([pattern]) => term.form === 'bare' && pattern.test(term.value)) ?? [];
  if (what) throw unsupported(what, term);
}

function unsupported(what: string, { source }: Term): Failure {
  return refusal(`${what} is not supported: ${quote(source)}`);
}

function unfielded({ value, form, source }: Term, dialect: Dialect): Leaf {
  const isStructured = dialect === 'structured';
  if (form === 'range' && isStructured) throw refusal(`the range ${quote(source)} needs a field`);
  if (form !== 'bare') return { kind: 'words', text: source };
  if (/^(\*+|\*:\*)$/.test(value)) return { kind: 'words', text: '' };
  const pattern = isStructured ? value : starPattern(value);
  if (hasWildcard(pattern)) return { kind: 'pattern', pattern };
  return { kind: 'words', text: isStructured ? unescaped(value) : value };
}

function comparisonOf({ field = '', value, form }: Term, dialect: Dialect): Comparison {
  if (form === 'range') return rangeOf(value);
  const typed = wholeValueComparison(value, form, dialect === 'structured' && field.endsWith('.keyword'));
  if (!isProse(field) && !field.endsWith('.delimited')) return typed;
  if (typed.condition === 'IEQUAL') return { condition: 'HAS_WORDS', values: typed.values.map(starPattern) };
  return typed.condition === 'MATCHES' && !/\s/.test(value) ? { ...typed, condition: 'HAS_WORDS' } : typed;
}

/** As in DataHub's index, a value is compared whole, and as a rule in any case. */
function wholeValueComparison(value: string, form: Term['form'], caseCounts: boolean): Comparison {
  if (form === 'bare' && /^([<>=]|\*$)/.test(value)) return comparisonIn(unescaped(value));
  if (form === 'bare' && hasWildcard(value)) return { condition: 'MATCHES', values: [value] };
  const text = unescaped(value);
  return { condition: text.startsWith('urn:') || caseCounts ? 'EQUAL' : 'IEQUAL', values: [text] };
}

/** `[` and `]` include an end, `{` and `}` do not, and `*` leaves it open. */
function rangeOf(text: string): Comparison {
  const ends = text
    .slice(1, -1)
    .trim()
    .split(/\s+TO\s+/);
  const [low = '*', high = '*'] = ends.map((end) => unescaped(end.replace(/^"(.*)"$/, '$1')));
  const inclusive = text.endsWith(']');
  if (low === '*' && high === '*') return EXISTS;
  if (low === '*') return { condition: inclusive ? 'LESS_THAN_OR_EQUAL_TO' : 'LESS_THAN', values: [high] };
  const condition = text.startsWith('[') ? 'GREATER_THAN_OR_EQUAL_TO' : 'GREATER_THAN';
  return { condition, values: [low], ...(high !== '*' && { upTo: { value: high, inclusive } }) };
}
