import { didYouMean, ok, quote, refused, type Result } from '#base/errors';
import type { Condition, Criterion, Filter } from '#core/catalog';
import { entityTypeNamed, fieldNames, fieldsNamed, mapEntryNamed } from './field-names.js';
import { checkOperand } from './operands.js';
import { isPropertyField } from './property-values.js';
import { ENTITY_TYPE, type SearchSchema } from './search-schema.js';
import { starPattern } from './wildcards.js';

const OPERATORS: readonly (readonly [RegExp, Condition])[] = [
  [/^=(.*)$/s, 'EQUAL'],
  [/^(urn:[^*]*)$/s, 'EQUAL'],
  [/^>=(.+)$/s, 'GREATER_THAN_OR_EQUAL_TO'],
  [/^<=(.+)$/s, 'LESS_THAN_OR_EQUAL_TO'],
  [/^>(.+)$/s, 'GREATER_THAN'],
  [/^<(.+)$/s, 'LESS_THAN'],
  [/^\*()$/, 'EXISTS'],
];

/** Reads `field:value` or `-field:value`. The value may have an operator: `>5`, `*sales*`, `=Exact`, or `*` for any. */
export function parseCriterion(schema: SearchSchema, text: string): Result<Criterion> {
  const [, minus, written, operand] = /^(-?)([^:]+):(.+)$/s.exec(text) ?? [];
  if (written === undefined || operand === undefined) return refused(`${quote(text)} is not of the form field:value`);
  const field = filteredField(schema, written, operand);
  if (!field.ok) return field;
  const { condition, values } = comparisonIn(operand);
  const [known] = condition === 'EXISTS' || condition === 'MATCHES' ? [] : fieldsNamed(schema, field.value);
  const typed = known && checkOperand(known, values[0] ?? '');
  return typed?.ok === false ? typed : ok({ field: field.value, condition, values, negated: minus === '-' });
}

export function comparisonIn(operand: string): Pick<Criterion, 'condition' | 'values'> {
  const [pattern, condition] = OPERATORS.find(([each]) => each.test(operand)) ?? [];
  if (pattern && condition) return { condition, values: [pattern.exec(operand)?.[1] ?? ''] };
  if (operand.includes('*')) return { condition: 'MATCHES', values: [starPattern(operand)] };
  return { condition: 'IEQUAL', values: [operand] };
}

/** The field that a typed filter means. */
export function filteredField(schema: SearchSchema, written: string, operand: string): Result<string> {
  // Charts have a field called `type` too.
  if (written === 'type' && entityTypeNamed(schema, operand)) return ok(ENTITY_TYPE);
  return mapEntryNamed(schema, written) ? ok(written) : checkField(schema, written);
}

/** Only the index knows which structured properties there are, so any passes here. */
export function checkField(schema: SearchSchema, name: string): Result<string> {
  if (isPropertyField(name) || fieldsNamed(schema, name).length > 0) return ok(name);
  if (mapEntryNamed(schema, name)) return refused(`${quote(name)} is an entry of a map, which can only be filtered`);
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
