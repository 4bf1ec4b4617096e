import { Failure, quote } from '#base/errors';
import { checkField, fieldsNamed, isPropertyField, WITHIN, type FieldInfo } from '#core/indexing';
import { propertyFacets, propertyField } from './property-fields.js';
import type { Session } from './session.js';

/** The fields that a name in a filter, a facet or a sort stands for. An unknown name fails: it must not pass for a field without values. */
export function fieldsOf(session: Session, name: string): [FieldInfo, ...FieldInfo[]] {
  if (isPropertyField(name)) return [propertyField(session, name)];
  const known = checkField(session.schema, name);
  if (!known.ok) throw new Failure('invalid', known.error);
  return fieldsNamed(session.schema, name) as [FieldInfo, ...FieldInfo[]];
}

export function facetFieldsOf(session: Session, wanted: 'default' | readonly string[]): FieldInfo[] {
  if (wanted === 'default')
    return [
      ...[...session.schema.fields.values()].filter(({ facet }) => facet !== undefined),
      ...propertyFacets(session),
    ];
  if (wanted.includes(WITHIN)) throw new Failure('invalid', `${quote(WITHIN)} is a filter, and has no values to count`);
  const fields = wanted.map((name) => fieldsOf(session, name)[0]);
  return [...new Map(fields.map((field) => [field.name, field])).values()];
}

/** Whether documents hold values of it. Those of the other fields are found when a query asks. */
export function isStored({ lookups }: FieldInfo): boolean {
  return lookups.size > 0;
}
