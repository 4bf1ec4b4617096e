import { didYouMean, ok, quote, refused, type Result } from '#base/errors';
import type { Condition, Criterion, Filter } from '#core/catalog';
import { entityTypeNamed, fieldNames, fieldsNamed } from './field-names.js';
import { ENTITY_TYPE, type SearchSchema } from './search-schema.js';

const OPERATORS: readonly (readonly [RegExp, Condition])[] = [
  [/^=(.*)$/s, 'EQUAL'],
  [/^(urn:.*)$/s, 'EQUAL'],
  [/^>=(.+)$/s, 'GREATER_THAN_OR_EQUAL_TO'],
  [/^<=(.+)$/s, 'LESS_THAN_OR_EQUAL_TO'],
  [/^>(.+)$/s, 'GREATER_THAN'],
  [/^<(.+)$/s, 'LESS_THAN'],
  [/^\*()$/, 'EXISTS'],
  [/^\*(.+)\*$/s, 'CONTAIN'],
  [/^\*(.+)$/s, 'END_WITH'],
  [/^(.+)\*$/s, 'START_WITH'],
];
const ISO_TIME = /^\d{4}-\d\d-\d\d(T.*)?$/;

/** Reads `field:value` or `-field:value`. The value may have an operator: `>5`, `*sales*`, `=Exact`, or `*` for any. */
export function parseCriterion(schema: SearchSchema, text: string): Result<Criterion> {
  const [, minus, written, operand] = /^(-?)([^:]+):(.+)$/s.exec(text) ?? [];
  if (written === undefined || operand === undefined) return refused(`${quote(text)} is not of the form field:value`);
  // Charts have a field called `type` too.
  const field = written === 'type' && entityTypeNamed(schema, operand) ? ENTITY_TYPE : written;
  const known = checkField(schema, field.split('.', 1)[0] ?? field);
  if (!known.ok) return known;
  const [pattern, condition] = OPERATORS.find(([each]) => each.test(operand)) ?? [/(.*)/s, 'IEQUAL'];
  const value = pattern.exec(operand)?.[1] ?? '';
  const isTime = fieldsNamed(schema, field)[0]?.kind === 'number' && ISO_TIME.test(value);
  if (isTime && Number.isNaN(Date.parse(value))) return refused(`${quote(value)} is not an ISO time`);
  return ok({ field, condition, values: [isTime ? String(Date.parse(value)) : value], negated: minus === '-' });
}

export function checkField(schema: SearchSchema, name: string): Result<string> {
  if (fieldsNamed(schema, name).length > 0) return ok(name);
  return refused(`${quote(name)} is not a search field.${didYouMean(name, fieldNames(schema))}`);
}

export function checkEntityType(schema: SearchSchema, name: string): Result<string> {
  const type = entityTypeNamed(schema, name);
  return type ? ok(type) : refused(`${quote(name)} is not an entity type.${didYouMean(name, schema.entities.keys())}`);
}

/** All of the criteria must hold, except that equalities on one field are alternatives, as ticks in a facet are. */
export function filterOf(criteria: readonly Criterion[]): Filter {
  const merged = new Map<unknown, Criterion>();
  for (const criterion of criteria) {
    const { field, condition, negated, values } = criterion;
    const key = !negated && (condition === 'EQUAL' || condition === 'IEQUAL') ? field : criterion;
    const earlier = merged.get(key);
    if (!earlier) merged.set(key, criterion);
    else
      merged.set(key, {
        ...earlier,
        condition: earlier.condition === condition ? condition : 'IEQUAL',
        values: [...earlier.values, ...values],
      });
  }
  return [[...merged.values()]];
}
