import { ENTITY_NAME, REMOVED, URN, type Fields } from '#core/indexing';

/** Where a name that a person gave comes from, the best first. Without one, a dataset is called by its key. */
const NAME_FIELDS = ['editedName', 'name'];

/**
 * The fields of an asset, given its names with the primary one first and the fields of those that have a document: all their values.
 * So a query holds for it if each of its parts holds for some name, and a negated part if no name meets it.
 */
export function assetFields(urns: readonly string[], parts: readonly Fields[]): Fields {
  const [primary] = parts;
  const [named = primary] = NAME_FIELDS.flatMap((field) => parts.filter((fields) => fields.has(field)));
  return unionOf([
    new Map([
      [URN, urns],
      [ENTITY_NAME, named?.get(ENTITY_NAME) ?? []],
      [REMOVED, primary && parts.some(isRemoved) ? [String(isRemoved(primary))] : []],
    ]),
    ...parts,
  ]);
}

export function isRemoved(fields: Fields): boolean {
  return fields.get(REMOVED)?.includes('true') === true;
}

function unionOf(all: readonly Fields[]): Fields {
  const union = new Map<string, Set<string>>();
  for (const fields of all)
    for (const [field, values] of fields)
      for (const value of values) union.set(field, (union.get(field) ?? new Set<string>()).add(value));
  return new Map([...union].map(([field, values]) => [field, [...values]]));
}
