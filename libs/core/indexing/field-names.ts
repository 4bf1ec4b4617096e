import { ENTITY_TYPE, widened, type FieldInfo, type SearchSchema } from './search-schema.js';

/** What people type. A field of the model with the same name wins. */
const SHORTHANDS = new Map([
  ['tag', 'tags'],
  ['owner', 'owners'],
  ['term', 'glossaryTerms'],
  ['domain', 'domains'],
  ['column', 'fieldPaths'],
  ['subtype', 'typeNames'],
  ['instance', 'platformInstance'],
  ['entityType', ENTITY_TYPE],
]);

/** The stored fields that a name stands for; none if the model has no such field. */
export function fieldsNamed(schema: SearchSchema, written: string): FieldInfo[] {
  const name = written.replace(/\.keyword$/, '');
  const meant = schema.fields.has(name) || schema.aliases.has(name) ? name : (SHORTHANDS.get(name) ?? name);
  const names = [...widened(meant), ...(schema.aliases.get(meant) ?? [])];
  return names.flatMap((each) => schema.fields.get(each) ?? []);
}

/** The map and the key that a name such as `customProperties.team` stands for. */
export function mapEntryNamed(schema: SearchSchema, written: string): { field: FieldInfo; key: string } | undefined {
  const [, name = '', key] = /^(\w+)\.(.+)$/s.exec(written.replace(/\.keyword$/, '')) ?? [];
  const field = schema.fields.get(name);
  return field?.isMap && key !== undefined ? { field, key } : undefined;
}

/** Whether a field holds sentences, which people write in Markdown. */
export function isProse(field: string): boolean {
  return /^(\w*descriptions?|definition|text)$/i.test(field);
}

/** Every name that a filter, a sort or a facet can use. */
export function fieldNames(schema: SearchSchema): string[] {
  return [...schema.fields.keys(), ...schema.aliases.keys(), ...SHORTHANDS.keys()];
}

/** The entity type that a name or DataHub's enum name stands for: `CORP_USER`, `MLMODEL`, `POLICY`. */
export function entityTypeNamed(schema: SearchSchema, written: string): string | undefined {
  const plain = (name: string): string => name.replaceAll('_', '').toLowerCase();
  const types = [...schema.entities.keys()];
  const wanted = plain(written);
  return types.find((type) => plain(type) === wanted) ?? types.find((type) => plain(type) === `datahub${wanted}`);
}
