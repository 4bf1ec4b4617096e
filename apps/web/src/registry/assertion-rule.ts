import { columnName } from '#base/columns';
import { counted, guessName, words } from '../ui/names.js';

interface Comparison {
  readonly operator?: string;
  readonly parameters?: Readonly<Partial<Record<'value' | 'minValue' | 'maxValue', { value: string }>>>;
}

/** The fields that the records of the different kinds of assertion have between them. */
interface Rule extends Comparison {
  readonly type?: string;
  readonly entity?: string;
  readonly dataset?: string;
  readonly field?: string;
  readonly fields?: readonly string[];
  readonly aggregation?: string;
  readonly nativeType?: string;
  readonly logic?: string;
  readonly statement?: string;
  readonly rowCountTotal?: Comparison;
  readonly rowCountChange?: Comparison;
  readonly fieldValuesAssertion?: FieldRule;
  readonly fieldMetricAssertion?: FieldRule;
  readonly schedule?: { readonly fixedInterval?: { readonly unit: string; readonly multiple?: number } };
}

interface FieldRule extends Comparison {
  readonly field?: { readonly path?: string };
  readonly metric?: string;
  readonly transform?: { readonly type?: string };
}

const KINDS = ['dataset', 'field', 'volume', 'sql', 'freshness', 'schema', 'custom'] as const;

export type AssertionInfo = { readonly type?: string } & Partial<Record<`${(typeof KINDS)[number]}Assertion`, Rule>>;

const OPERATORS = new Map(
  Object.entries({
    EQUAL_TO: '=',
    NOT_EQUAL_TO: '≠',
    LESS_THAN: '<',
    LESS_THAN_OR_EQUAL_TO: '≤',
    GREATER_THAN: '>',
    GREATER_THAN_OR_EQUAL_TO: '≥',
    BETWEEN: 'is between',
    NULL: 'is null',
    NOT_NULL: 'is not null',
    IN: 'is in',
    NOT_IN: 'is not in',
    CONTAIN: 'contains',
    START_WITH: 'starts with',
    END_WITH: 'ends with',
    REGEX_MATCH: 'matches',
    IS_TRUE: 'is true',
    IS_FALSE: 'is false',
  }),
);

export function ruleOf(info: AssertionInfo): Rule {
  return KINDS.map((kind) => info[`${kind}Assertion`]).find(Boolean) ?? {};
}

/** An assertion's URN is a hash and few have a description, so its name is what it checks. */
export function describeAssertion(info: AssertionInfo): string {
  const rule = ruleOf(info);
  const columns = (rule.fields ?? (rule.field ? [rule.field] : [])).map(guessName).join(', ');
  const named =
    info.customAssertion?.type &&
    (info.customAssertion.type.includes(' ') ? info.customAssertion.type : words(info.customAssertion.type));
  return (
    sentenceOf(info, rule, columns) ??
    rule.nativeType ??
    [named ?? `${words(info.type ?? 'unknown')} check`, columns].filter(Boolean).join(': ')
  );
}

function sentenceOf(info: AssertionInfo, rule: Rule, columns: string): string | undefined {
  const ofField = rule.fieldValuesAssertion ?? rule.fieldMetricAssertion;
  const interval = rule.schedule?.fixedInterval;
  if (ofField)
    return measured(ofField.metric ?? ofField.transform?.type, columnName(ofField.field?.path ?? ''), ofField);
  if (rule.rowCountTotal) return compared('Row count', rule.rowCountTotal);
  if (rule.rowCountChange) return compared('Change in row count', rule.rowCountChange);
  if (info.sqlAssertion) return compared(rule.type === 'METRIC_CHANGE' ? 'Change in SQL result' : 'SQL result', rule);
  if (info.schemaAssertion) return 'Schema is as expected';
  if (interval)
    return `Updated every ${counted(interval.multiple ?? 1, interval.unit.toLowerCase()).replace(/^1 /, '')}`;
  return rule.aggregation === '_NATIVE_' ? undefined : measured(rule.aggregation, columns, rule);
}

function measured(measure: string | undefined, columns: string, comparison: Comparison): string | undefined {
  const whole = measure === 'UNIQUE_PERCENTAGE' ? 100 : measure?.startsWith('UNIQUE_PROPO') ? 1 : undefined;
  if (columns && comparison.operator === 'EQUAL_TO' && Number(comparison.parameters?.value?.value) === whole)
    return `${columns} is unique`;
  // DataHub's model has the word in two spellings.
  const label = measure && measure !== 'IDENTITY' ? words(measure.replace('PROPOTION', 'PROPORTION')) : '';
  return compared([label, columns].filter(Boolean).join(' of '), comparison);
}

function compared(
  subject: string,
  { operator = '', parameters: { value, minValue, maxValue } = {} }: Comparison,
): string | undefined {
  const verb = OPERATORS.get(operator);
  const operands = (operator === 'BETWEEN' ? [minValue, maxValue] : [value]).flatMap((each) => each?.value ?? []);
  return verb && subject ? `${subject} ${verb} ${operands.join(' and ')}`.trimEnd() : undefined;
}
