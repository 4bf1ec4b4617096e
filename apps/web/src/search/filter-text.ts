/** A filter as the page's address and the API spell it, taken apart for people to read. */
export interface FilterParts {
  readonly negated: boolean;
  readonly field: string;
  /** What stands between the field and the value, such as `≥`. Absent for equality. */
  readonly relation?: string;
  readonly value: string;
}

const RELATIONS: readonly (readonly [RegExp, string | undefined])[] = [
  [/^=(.*)$/s, undefined],
  [/^(urn:.*)$/s, undefined],
  [/^>=(.+)$/s, '≥'],
  [/^<=(.+)$/s, '≤'],
  [/^>(.+)$/s, '>'],
  [/^<(.+)$/s, '<'],
  [/^\*()$/, 'has a value'],
  [/^\*(.+)\*$/s, 'contains'],
  [/^\*(.+)$/s, 'ends with'],
  [/^(.+)\*$/s, 'starts with'],
];

export function partsOfFilter(filter: string): FilterParts {
  const [, minus, field = filter, operand = ''] = /^(-?)([^:]+):(.*)$/s.exec(filter) ?? [];
  const [pattern, relation] = RELATIONS.find(([each]) => each.test(operand)) ?? [];
  return { negated: minus === '-', field, relation, value: pattern?.exec(operand)?.[1] ?? operand };
}

/** The filter for one value of a facet. A value such as `>90 days` must not be read as an operator. */
export function equalityFilter(field: string, value: string): string {
  const plain = `${field}:${value}`;
  return value !== '' && partsOfFilter(plain).value === value ? plain : `${field}:=${value}`;
}

export function isEqualityOn(field: string, filter: string): boolean {
  const parts = partsOfFilter(filter);
  return parts.field === field && !parts.negated && parts.relation === undefined;
}

/** The filters for what belongs to a domain or to any domain below it. */
export function assetsInDomain(urn: string): string[] {
  return [`within:${urn}`, '-_entityType:domain'];
}
