import { fieldsNamed, type FieldInfo } from '#core/indexing';
import type { Session } from './session.js';

/** The fields that a name in a filter, a facet or a sort stands for. */
export function fieldsOf(session: Session, name: string): FieldInfo[] {
  return fieldsNamed(session.schema, name);
}

export function sortFieldsOf(session: Session, name: string): FieldInfo[] {
  return fieldsOf(session, name);
}

export function facetFieldsOf(session: Session, wanted: 'default' | readonly string[]): FieldInfo[] {
  if (wanted === 'default') return [...session.schema.fields.values()].filter((field) => field.facet !== undefined);
  return [...new Set(wanted.flatMap((name) => fieldsOf(session, name).slice(0, 1)))];
}
