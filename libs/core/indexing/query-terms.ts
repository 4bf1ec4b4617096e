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
const UNSUPPORTED: readonly (readonly [RegExp, what: string, Dialect[]])[] = [
  [/(?<!\\)~\d*(\.\d+)?$/, 'fuzzy and proximity search', ['simple', 'structured']],
  [/(?<!\\)\^\d+(\.\d+)?$/, 'boosting', ['structured']],
  [/^\/.*\/$/s, 'a regular expression', ['structured']],
  [/^[[{](?!version=)/, 'a range other than [low TO high]', ['structured']],
  [/(?<!\\)"/, 'an unclosed quotation mark', ['structured']],
];

/** `isNegated` is only for judging a name that may be a field: taken for a word, an unknown one would exclude nothing. */
export function leafOf(schema: SearchSchema, term: Term, dialect: Dialect, isNegated: boolean): Leaf {
  const { field: written, value, form, source } = term;
  for (const [pattern, what, dialects] of form === 'bare' ? UNSUPPORTED : [])
    if (dialects.includes(dialect) && pattern.test(value)) throw refusal(`${what} is not supported: ${quote(source)}`);
  if (written === undefined) return unfielded(term, dialect);
  if (dialect === 'native' && form !== 'range') {
    const criterion = parseCriterion(schema, `${written}:${value}`);
    return criterion.ok ? { kind: 'filter', criterion: criterion.value } : { kind: 'words', text: source };
  }

  const name = unescaped(written === '_exists_' ? value : written).replace(/\.delimited$/, '');
  const field = filteredField(schema, name, value);
  const isMeantAsField = dialect === 'structured' || isNegated || form === 'range' || /^_|[a-z][A-Z]/.test(written);
  if (!field.ok && isMeantAsField) throw refusal(field.error);
  if (value === '' && dialect === 'structured') throw refusal(`${quote(source)} lacks a value`);
  if (!field.ok || value === '') return { kind: 'words', text: source };
  const comparison = written === '_exists_' ? EXISTS : comparisonOf(term, dialect);
  return { kind: 'filter', criterion: { field: field.value, ...comparison, negated: false } };
}

export function refusal(why: string): Failure {
  return new Failure('invalid', `query: ${why}`);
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
  const typed = dialect === 'structured' ? structuredComparison(value, form, field) : comparisonIn(value);
  if (!isProse(field) && !field.endsWith('.delimited')) return typed;
  if (typed.condition === 'IEQUAL') return { condition: 'HAS_WORDS', values: typed.values.map(starPattern) };
  return typed.condition === 'MATCHES' && !/\s/.test(value) ? { ...typed, condition: 'HAS_WORDS' } : typed;
}

/** As in DataHub's index, a value is compared whole, and in any case unless the field is `.keyword`. */
function structuredComparison(value: string, form: Term['form'], field: string): Comparison {
  if (form === 'bare' && /^([<>]|\*$)/.test(value)) return comparisonIn(unescaped(value));
  if (form === 'bare' && hasWildcard(value)) return { condition: 'MATCHES', values: [value] };
  const text = unescaped(value);
  return { condition: text.startsWith('urn:') || field.endsWith('.keyword') ? 'EQUAL' : 'IEQUAL', values: [text] };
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
