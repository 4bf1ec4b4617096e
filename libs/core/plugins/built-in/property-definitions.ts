import { quote } from '#base/errors';
import { stringifyJson } from '#base/json';
import type { Problem, Validator } from '#core/plugin-sdk';
import { valueProblem, type PropertyDefinition } from './property-values.js';

/** A definition may grow, but not change in a way that makes the values already assigned invalid. */
export const propertyDefinitions: Validator<PropertyDefinition> = {
  onRequest: ({ urn, value }) => (value ? ownProblems(urn, value) : []),

  preCommit({ urn, value, previous }) {
    if (!value) return [];
    return [...ownProblems(urn, value), ...(previous ? changeProblems(previous, value) : [])];
  },
};

function ownProblems(urn: string, definition: PropertyDefinition): Problem[] {
  const problems: Problem[] = [];
  if (urn.includes(' ')) problems.push({ path: '', message: 'the id of a structured property must have no spaces' });
  if (definition.qualifiedName.includes(' ')) problems.push({ path: 'qualifiedName', message: 'must have no spaces' });
  definition.allowedValues?.forEach(({ value }, at) => {
    const message = valueProblem(value, definition);
    if (message) problems.push({ path: `allowedValues[${at}].value`, message });
  });
  return problems;
}

function changeProblems(before: PropertyDefinition, after: PropertyDefinition): Problem[] {
  if (after.qualifiedName !== before.qualifiedName)
    return [{ path: 'qualifiedName', message: `cannot change from ${quote(before.qualifiedName)}` }];
  if ((after.version ?? '') > (before.version ?? '')) return [];
  return breakingChanges(before, after).map(({ path, message }) => ({
    path,
    message: `${message}, unless "version" is raised too`,
  }));
}

function breakingChanges(before: PropertyDefinition, after: PropertyDefinition): Problem[] {
  const problems: Problem[] = [];
  if (after.valueType !== before.valueType)
    problems.push({ path: 'valueType', message: `cannot change from ${quote(before.valueType)}` });
  if (before.cardinality === 'MULTIPLE' && after.cardinality !== 'MULTIPLE')
    problems.push({ path: 'cardinality', message: 'cannot narrow from MULTIPLE to SINGLE' });
  const allowed = after.allowedValues ?? [];
  if (allowed.length === 0) return problems;
  if (!before.allowedValues?.length)
    problems.push({ path: 'allowedValues', message: 'cannot restrict a property that allowed any value' });
  const kept = new Set(allowed.map(({ value }) => stringifyJson(value)));
  for (const { value } of before.allowedValues ?? []) {
    if (!kept.has(stringifyJson(value)))
      problems.push({ path: 'allowedValues', message: `cannot lose ${stringifyJson(value)}` });
  }
  return problems;
}
