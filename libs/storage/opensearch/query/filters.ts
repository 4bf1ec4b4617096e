import { fold, hasWildcard, isProse, NUMBER } from '#core/indexing';
import { isPlainlyMeant, looseKey, presenceKey, valueKey, type Check, type Condition } from '#core/search';
import { fitsInTerm, sortableNumber, spacedTerms, valueTerm, type Form } from '../value-terms.js';
import { all, ALL, any, literal, NONE, not, oneOf, startingWith, wildcard, type Query } from './dsl.js';
import { isAffordable, longestPiece, lucenePattern, type Verdict } from './patterns.js';

/** OpenSearch takes 1,024 clauses in all, and a comparison needs a few. */
const MAX_COMPARISONS = 100;

const BOUNDS = {
  GREATER_THAN: 'gt',
  GREATER_THAN_OR_EQUAL_TO: 'gte',
  LESS_THAN: 'lt',
  LESS_THAN_OR_EQUAL_TO: 'lte',
} as const;
/** Lucene orders texts by their bytes and JavaScript by UTF-16 units, which agree below the surrogates. */
const PLAINLY_ORDERED = /^[^\ud800-\uffff]{0,200}$/;

/** The counterpart of `filterTest`. */
export function filterVerdict(groups: Extract<Condition, { kind: 'filter' }>['groups']): Verdict {
  const isOneClause = ({ comparison }: Check): boolean => ['EQUAL', 'IEQUAL', 'EXISTS'].includes(comparison);
  const checks = groups.flat().flatMap((rule) => rule.checks);
  if (checks.reduce((sum, check) => sum + (isOneClause(check) ? 1 : check.values.length), 0) > MAX_COMPARISONS)
    return toRead(ALL);
  const rules = groups.map((group) => group.map((rule) => ({ ...either(rule.checks.map(checkVerdict)), ...rule })));
  return {
    passing: any(rules.map((group) => all(...group.map(({ passing, negated }) => (negated ? not(passing) : passing))))),
    doubtful: any(rules.flat().map(({ doubtful }) => doubtful)),
  };
}

function checkVerdict(check: Check): Verdict {
  const { field, comparison, values } = check;
  const byPattern = (pattern: (value: string) => string): Verdict =>
    either(values.map((value) => textVerdict(check, pattern(value), isPlainlyMeant(check, value))));
  switch (comparison) {
    case 'EXISTS':
      return check.key === undefined ? settled(hasField(check)) : textVerdict(check, '*', false);
    case 'EQUAL':
      return settled(
        oneOf(
          'terms',
          values.map((value) => valueKey(field.name, value)),
        ),
      );
    case 'IEQUAL':
      return looseVerdict(check);
    case 'CONTAIN':
      return byPattern((value) => `*${literal(fold(value))}*`);
    case 'START_WITH':
      return byPattern((value) => `${literal(fold(value))}*`);
    case 'END_WITH':
      return byPattern((value) => `*${literal(fold(value))}`);
    case 'MATCHES':
      return byPattern(lucenePattern);
    case 'HAS_WORDS':
      return either(values.map((value) => wordsVerdict(check, value)));
    default:
      return either(values.map((value) => rangeVerdict(check, BOUNDS[comparison], value)));
  }
}

function looseVerdict(check: Check): Verdict {
  const { name } = check.field;
  const folded = check.values.map(fold);
  const terms = folded.flatMap((value) => [valueTerm(name, 'either', value), valueTerm(name, 'stored', value)]);
  return {
    passing: any([
      oneOf('values', terms.filter(fitsInTerm)),
      oneOf(
        'terms',
        folded.map((value) => looseKey(name, value)),
      ),
    ]),
    doubtful: terms.every(fitsInTerm) ? NONE : isOverlong(check),
  };
}

/** The pattern is about a folded value, or what follows the key of an entry. */
function textVerdict(check: Check, pattern: string, plainly: boolean): Verdict {
  const { field, key } = check;
  const start = key === undefined ? '' : fold(`${key}=`);
  const forms: Form[] = ['either', plainly && key === undefined ? 'plain' : 'stored'];
  const patterns = forms.map((form) => literal(valueTerm(field.name, form, start)) + pattern);
  if (!patterns.every(isAffordable)) return toRead(hasField(check));
  // An entry has no plain form of its own, though its value may.
  const holdsUrn =
    plainly && key !== undefined ? startingWith('values', valueTerm(field.name, 'either', `${start}urn:li:`)) : NONE;
  return {
    passing: any(patterns.map((each) => wildcard('values', each))),
    doubtful: any([isOverlong(check), holdsUrn]),
  };
}

function wordsVerdict(check: Check, words: string): Verdict {
  const { field, key } = check;
  const phrase = `${literal(valueTerm(field.name, 'words'))}*${spacedTerms(words)}*`;
  if (!hasWildcard(words) && isProse(field.name) && key === undefined && isAffordable(phrase))
    return { passing: wildcard('values', phrase), doubtful: isOverlong(check) };
  const { passing, doubtful } = textVerdict(
    check,
    `*${longestPiece(hasWildcard(words) ? words : spacedTerms(words))}*`,
    false,
  );
  return toRead(any([passing, doubtful]));
}

function rangeVerdict(check: Check, bound: (typeof BOUNDS)[keyof typeof BOUNDS], value: string): Verdict {
  const { field, key, upTo } = check;
  const ends = [value, ...(upTo ? [upTo.value] : [])];
  const within = (index: string, form: Form, encode: (text: string) => string): Query => {
    const term = (text: string): string => valueTerm(field.name, form, encode(text));
    const start = valueTerm(field.name, form);
    const past = start.slice(0, -1) + String.fromCharCode(start.charCodeAt(start.length - 1) + 1);
    const open = bound.startsWith('g') ? { lt: past } : { gte: start };
    const end = upTo ? { [upTo.inclusive ? 'lte' : 'lt']: term(upTo.value) } : open;
    return { range: { [index]: { ...end, [bound]: term(value) } } };
  };
  const isOneRange = !upTo || bound.startsWith('g');
  if (key !== undefined) {
    const { passing, doubtful } = textVerdict(check, '*', false);
    return toRead(any([passing, doubtful]));
  }
  if (field.valueType !== undefined && field.kind !== 'number')
    return isOneRange && ends.every((end) => PLAINLY_ORDERED.test(end))
      ? { passing: within('propertyValues', 'text', (text) => text), doubtful: isOverlong(check) }
      : toRead(hasField(check));
  // Larger integers are compared exactly, which doubles cannot do.
  if (!isOneRange || !ends.every((end) => NUMBER.test(end) && Math.abs(Number(end)) <= Number.MAX_SAFE_INTEGER))
    return toRead(hasField(check));
  const hasText = all(hasField(check), not(oneOf('values', [valueTerm(field.name, 'onlyNumbers')])));
  return { passing: within('values', 'number', sortableNumber), doubtful: hasText };
}

function hasField({ field }: Check): Query {
  return oneOf('terms', [presenceKey(field.name)]);
}

function isOverlong({ field }: Check): Query {
  return oneOf('overlong', [field.name]);
}

function settled(passing: Query): Verdict {
  return { passing, doubtful: NONE };
}

function toRead(doubtful: Query): Verdict {
  return { passing: NONE, doubtful };
}

function either(verdicts: readonly Verdict[]): Verdict {
  return {
    passing: any(verdicts.map(({ passing }) => passing)),
    doubtful: any(verdicts.map(({ doubtful }) => doubtful)),
  };
}
