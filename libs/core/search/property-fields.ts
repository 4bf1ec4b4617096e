import { didYouMean, Failure, quote } from '#base/errors';
import {
  ENTITY_NAME,
  NUMBER_PROPERTIES,
  PROPERTIES,
  PROPERTY_TYPE,
  PROPERTY_URN_PREFIX,
  PROPERTY_VERSION,
  propertyFieldName,
  URN,
  VALUE_TYPE,
  type FieldInfo,
  type Fields,
} from '#core/indexing';
import { matching, NOT_REMOVED } from './hits.js';
import { presenceKey, valueKey } from './keys.js';
import { allOf } from './match.js';
import { perQuery } from './per-query.js';
import { ofTypes } from './references.js';
import type { Session } from './session.js';

/** How DataHub's index calls a property that has a version: its name with `_` for `.`, the version and the type. */
const VERSIONED = /^_versioned\.([^.]+)\.([^.]+)\.([^.]+)$/;

/** The field of a structured property, by its id, its qualified name or DataHub's spelling of that. */
export const propertyField = perQuery((session: Session, written: string): FieldInfo => {
  const name = written.slice(PROPERTIES.length + 1).replace(/\.keyword$/, '');
  const urn = name.startsWith(PROPERTY_URN_PREFIX) ? name : PROPERTY_URN_PREFIX + name;
  const [byId] = session.documents(matching(allOf([valueKey(URN, urn), presenceKey(VALUE_TYPE)])));
  if (byId) return definedField(session, byId);

  const definitions = session.documents(matching(presenceKey(VALUE_TYPE)));
  const exact = definitions.filter((definition) => qualifiedNameOf(definition) === name);
  const [found, other] = exact.length > 0 ? exact : definitions.filter((definition) => isSpelled(definition, name));
  if (found && other) {
    const names = [found, other].map((definition) => quote(qualifiedNameOf(definition))).join(' or ');
    throw new Failure('invalid', `${quote(written)} could be the structured property ${names}; write it with its dots`);
  }
  if (found) return definedField(session, found);

  const isUsed = (field: string): boolean => session.count(matching(valueKey(field, urn)), 1) > 0;
  if (isUsed(PROPERTIES)) return fieldOf(session, urn, isUsed(NUMBER_PROPERTIES) ? 'number' : undefined);
  const hint = didYouMean(name, definitions.map(qualifiedNameOf));
  throw new Failure('invalid', `${quote(written)} names no structured property.${hint}`);
});

/** Those whose settings say `showInSearchFilters`. */
export function propertyFacets(session: Session): FieldInfo[] {
  const shown = allOf([ofTypes([PROPERTY_TYPE]), valueKey('showInSearchFilters', 'true'), presenceKey(VALUE_TYPE)]);
  return session
    .documents({ match: shown, conditions: [NOT_REMOVED] })
    .map((definition) => definedField(session, definition))
    .sort((a, b) => (a.name < b.name ? -1 : 1));
}

function isSpelled(definition: Fields, name: string): boolean {
  const [, base = name, version = '*', type = '*'] = VERSIONED.exec(name) ?? [];
  return (
    qualifiedNameOf(definition).replaceAll('.', '_') === base &&
    ['*', definition.get(PROPERTY_VERSION)?.[0]].includes(version) &&
    ['*', valueTypeOf(definition)].includes(type)
  );
}

function qualifiedNameOf(definition: Fields): string {
  return definition.get('qualifiedName')?.[0] ?? '';
}

/** `urn:li:dataType:datahub.number` is `number`. */
function valueTypeOf(definition: Fields): string | undefined {
  return definition.get(VALUE_TYPE)?.[0]?.split(/[:.]/).at(-1);
}

function definedField(session: Session, definition: Fields): FieldInfo {
  const field = fieldOf(session, definition.get(URN)?.[0] ?? '', valueTypeOf(definition));
  return {
    ...field,
    facet: definition.has('displayName') ? definition.get(ENTITY_NAME)?.[0] : qualifiedNameOf(definition),
  };
}

function fieldOf({ schema }: Session, urn: string, valueType: string | undefined): FieldInfo {
  return {
    name: propertyFieldName(urn),
    kind: valueType === 'number' || valueType === 'urn' ? valueType : 'text',
    valueType: valueType ?? 'string',
    searched: false,
    lookups: new Set(['looseKeys']),
    parent: false,
    targets: new Set(valueType === 'urn' ? schema.entities.keys() : []),
  };
}
