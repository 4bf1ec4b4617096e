import type { ReactNode } from 'react';
import { formatUrn, partsOf } from '#base/urn';
import { EntityName } from '../ui/links.js';
import { words } from '../ui/names.js';

export const TYPE_FIELD = '_entityType';
export const PROPERTY_PREFIX = 'structuredProperties.';

/** The search field of a structured property. */
export function propertyField(urn: string): string {
  return PROPERTY_PREFIX + partsOf(urn).join();
}

const LABELS = new Map(
  Object.entries({
    [TYPE_FIELD]: 'Type',
    platform: 'Platform',
    domains: 'Domain',
    tags: 'Tag',
    glossaryTerms: 'Term',
    owners: 'Owner',
    typeNames: 'Subtype',
    origin: 'Environment',
    fieldPaths: 'Column',
    fieldDescriptions: 'Column description',
    editedFieldDescriptions: 'Column description',
    fieldTags: 'Column tag',
    editedFieldTags: 'Column tag',
    fieldGlossaryTerms: 'Column term',
    editedFieldGlossaryTerms: 'Column term',
    customProperties: 'Property',
  }),
);

/** What people call a search field. `displayName` is the model's name for it. */
export function FieldLabel({ field, displayName }: { field: string; displayName?: string }): ReactNode {
  if (field.startsWith(PROPERTY_PREFIX))
    return <EntityName urn={formatUrn('structuredProperty', [field.slice(PROPERTY_PREFIX.length)])} />;
  const [name = field, ...key] = field.split('.');
  return [LABELS.get(name) ?? (displayName && displayName !== field ? displayName : words(name)), key.join('.')]
    .filter(Boolean)
    .join(' ');
}
