import { quote } from '#base/errors';
import { jsonEquals } from '#base/json';
import { assetOf } from '#base/urn';
import type { CommitContext, Problem, Validator } from '#core/plugin-sdk';
import { platformOf } from './platform.js';
import { valueProblem, type PropertyDefinition, type PropertyValue } from './property-values.js';

type Assignment = { propertyUrn: string; values: PropertyValue[]; attribution?: { source?: string } };
type Assignments = { properties: Assignment[] };

/**
 * Holds assigned values to their property's definition. Values that a write leaves as they were are not judged again,
 * so deleting or redefining one property never blocks edits to the others.
 */
export const structuredProperties: Validator<Assignments> = {
  preCommit({ urn, value, previous }, context) {
    if (!value) return [];
    const stored = new Map(previous?.properties.map((assignment) => [identity(assignment), assignment]));
    const seen = new Set<string>();
    const problems = value.properties.flatMap((assignment, at) => {
      const key = identity(assignment);
      const found = seen.has(key)
        ? [{ path: 'propertyUrn', message: `${quote(assignment.propertyUrn)} is assigned twice` }]
        : assignmentProblems(urn, assignment, stored.get(key), context);
      seen.add(key);
      return found.map(({ path, message }) => ({ path: `properties[${at}].${path}`, message }));
    });
    const lost = [...stored].filter(([key, { propertyUrn }]) => !seen.has(key) && isImmutable(propertyUrn, context));
    return [
      ...problems,
      ...lost.map(([, { propertyUrn }]) => ({
        path: 'properties',
        message: `${quote(propertyUrn)} is immutable and cannot be removed`,
      })),
    ];
  },
};

/** Each source of propagated values may assign a property once. */
function identity({ propertyUrn, attribution }: Assignment): string {
  return JSON.stringify([propertyUrn, attribution?.source]);
}

function assignmentProblems(
  urn: string,
  { propertyUrn, values }: Assignment,
  before: Assignment | undefined,
  context: CommitContext,
): Problem[] {
  if (jsonEquals(values, before?.values)) return [];
  const refuse = (path: string, why: string): Problem[] => [{ path, message: `${quote(propertyUrn)} ${why}` }];
  const definition = definitionOf(propertyUrn, context);
  if (!definition) return refuse('propertyUrn', 'has no definition; write its propertyDefinition first');
  if (isSoftDeleted(propertyUrn, context)) return refuse('propertyUrn', 'is soft-deleted');
  if (before && definition.immutable) return refuse('values', 'is immutable');
  if (values.length > 1 && definition.cardinality !== 'MULTIPLE')
    return refuse('values', `has cardinality SINGLE, but got ${values.length} values`);
  const platforms = definition.allowedPlatforms ?? [];
  if (platforms.length > 0 && !platforms.includes(platformOfAsset(urn, context) ?? ''))
    return refuse('propertyUrn', `is only for assets on ${platforms.join(' or ')}`);
  return values.flatMap((value, at) => {
    const message = valueProblem(value, definition) ?? allowedValuesProblem(value, definition);
    return message ? [{ path: `values[${at}]`, message: `${message} (property ${definition.qualifiedName})` }] : [];
  });
}

function allowedValuesProblem(value: PropertyValue, { allowedValues = [] }: PropertyDefinition): string | undefined {
  if (allowedValues.length === 0 || textsOf(allowedValues).has(textOf(value))) return undefined;
  const listed = allowedValues.slice(0, 20).map((entry) => quote(textOf(entry.value)));
  return `${quote(textOf(value))} is not one of the allowed values ${listed.join(', ')}`;
}

const textsByList = new WeakMap<object, Set<string>>();

/** Made once for all the values of an assignment. */
function textsOf(entries: readonly { value: PropertyValue }[]): Set<string> {
  const texts = textsByList.get(entries) ?? new Set(entries.map(({ value }) => textOf(value)));
  textsByList.set(entries, texts);
  return texts;
}

function textOf(value: PropertyValue): string {
  return value.string ?? String(value.double);
}

function definitionOf(propertyUrn: string, { read }: CommitContext): PropertyDefinition | undefined {
  return read(propertyUrn, 'propertyDefinition') as PropertyDefinition | undefined;
}

function isSoftDeleted(propertyUrn: string, { read }: CommitContext): boolean {
  return read(propertyUrn, 'status')?.removed === true;
}

function isImmutable(propertyUrn: string, context: CommitContext): boolean {
  return definitionOf(propertyUrn, context)?.immutable === true && !isSoftDeleted(propertyUrn, context);
}

function platformOfAsset(urn: string, { read }: CommitContext): string | undefined {
  const asset = assetOf(urn);
  const platform = platformOf(asset) ?? read(asset, 'dataPlatformInstance')?.platform;
  return typeof platform === 'string' ? platform : undefined;
}
