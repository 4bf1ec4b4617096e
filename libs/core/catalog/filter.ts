export const CONDITIONS = [
  'EQUAL',
  'IEQUAL',
  'CONTAIN',
  'START_WITH',
  'END_WITH',
  'IN',
  'EXISTS',
  'IS_NULL',
  'GREATER_THAN',
  'GREATER_THAN_OR_EQUAL_TO',
  'LESS_THAN',
  'LESS_THAN_OR_EQUAL_TO',
  'DESCENDANTS_INCL',
  'ANCESTORS_INCL',
  'RELATED_INCL',
] as const;
export type Condition = (typeof CONDITIONS)[number];

/** What only typed text can ask: a pattern with `*` and `?` for a whole value, or for some words of one. */
export type PatternCondition = 'MATCHES' | 'HAS_WORDS';

/** Holds if the field meets the condition for any of the values. */
export interface Criterion {
  readonly field: string;
  readonly values: readonly string[];
  readonly condition: Condition | PatternCondition;
  readonly negated: boolean;
  /** Makes a lower bound a range: one and the same value must meet both. */
  readonly upTo?: { readonly value: string; readonly inclusive: boolean };
}

/** An OR of ANDs. No group at all, or an empty group, matches everything. */
export type Filter = readonly (readonly Criterion[])[];

/** As DataHub's protocols send it, with null for whatever is unset. */
export interface CriterionInput {
  readonly field: string;
  readonly value?: string | null;
  readonly values?: readonly string[] | null;
  readonly condition?: Condition | null;
  readonly negated?: boolean | null;
}

export function criterionOf({ field, value, values, condition, negated }: CriterionInput): Criterion {
  return {
    field,
    values: values ?? (value == null ? [] : [value]),
    condition: condition ?? 'EQUAL',
    negated: negated ?? false,
  };
}
