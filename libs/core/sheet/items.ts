import { ok, type Result } from '#base/errors';
import type { JsonObject } from '#base/json';
import type { Place, Statements } from '#core/api';
import { namesIn, type ListField } from './cells.js';
import { BUILT_IN_ROLE, type Vocabulary } from './vocabulary.js';

/** An owner in one role, a tag or a term. */
export interface Item {
  /** Equal for items that a sheet cannot tell apart. */
  readonly key: string;
  readonly urn: string;
  /** Of an owner: the symbol of a built-in role, or the URN of a custom one. */
  readonly role?: string;
  /** As its aspect stores it. */
  readonly value: JsonObject;
  readonly from: readonly Place[];
}

/** An asset or a column, as its profile shows it. */
export type Annotations = Pick<Statements, 'description' | 'tags' | 'terms'> & Partial<Pick<Statements, 'owners'>>;

const DEFAULT_ROLE = 'TECHNICAL_OWNER';

export function itemsOf({ owners = [], tags, terms }: Annotations, field: ListField): Item[] {
  if (field === 'owners') return owners.map(ownerItem);
  return (field === 'tags' ? tags : terms).map(({ urn, from }) => ({ ...labelItem(field, urn), from }));
}

/** Each once, as a cell spells them. */
export function labelsOf(vocabulary: Vocabulary, field: ListField, items: readonly Item[]): string[] {
  const labels = items.map(({ urn, role }) => {
    const name = vocabulary[field].labelOf(urn);
    return role === undefined ? name : `${name} (${vocabulary.roles.labelOf(role)})`;
  });
  return [...new Set(labels)];
}

/**
 * What each name in a cell stands for. `held` are the row's items now, and `had` knows those of the export. Names may be parted by
 * commas too, where the whole is no name.
 */
export function itemsNamed(
  vocabulary: Vocabulary,
  field: ListField,
  cell: string,
  row: { readonly held: readonly Item[]; readonly had: (key: string) => boolean },
): Result<Item[]>[] {
  const heldUrns = new Set(row.held.flatMap(({ urn, role }) => [urn, role]));
  const directory = vocabulary[field];

  function named(text: string): Result<Item[]> {
    const [, name = text, roleName] = (field === 'owners' && !directory.has(text) && splitRole(text)) || [];
    const role = roleName === undefined ? undefined : vocabulary.roles.find(roleName, (urn) => heldUrns.has(urn));
    if (role?.ok === false) return role;
    const found = directory.find(name, (urn) => heldUrns.has(urn) || row.had(keyOf(urn, role?.value)));
    if (!found.ok) return found;
    if (field !== 'owners') return ok([labelItem(field, found.value)]);
    const roles = role ? [] : row.held.filter(({ urn }) => urn === found.value);
    return ok(roles.length > 0 ? roles : [newOwner(found.value, role?.value ?? DEFAULT_ROLE)]);
  }

  return namesIn(cell).flatMap((text) => {
    const whole = named(text);
    const mayBeSeveral = !whole.ok && !directory.has(text) && text.includes(',');
    return mayBeSeveral ? namesIn(text.replaceAll(',', ';')).map(named) : [whole];
  });
}

/** `Mei Chen (data steward)`. A role's own name may hold parentheses. */
function splitRole(text: string): [string, string, string] | undefined {
  let depth = 0;
  for (let at = text.length - 1; at > 0 && text.endsWith(')'); at--) {
    depth += text[at] === ')' ? 1 : text[at] === '(' ? -1 : 0;
    if (depth === 0) return [text, text.slice(0, at).trim(), text.slice(at + 1, -1).trim()];
  }
  return undefined;
}

function keyOf(urn: string, role?: string): string {
  return role === undefined ? urn : `${urn}\n${role}`;
}

function labelItem(field: 'tags' | 'terms', urn: string): Item {
  return { key: urn, urn, value: field === 'tags' ? { tag: urn } : { urn }, from: [] };
}

function ownerItem({ owner, type, typeUrn, from }: Statements['owners'][number]): Item {
  const role = typeUrn?.startsWith(BUILT_IN_ROLE)
    ? typeUrn.slice(BUILT_IN_ROLE.length).toUpperCase()
    : (typeUrn ?? type);
  return { key: keyOf(owner, role), urn: owner, role, value: { owner, type, ...(typeUrn && { typeUrn }) }, from };
}

function newOwner(owner: string, role: string): Item {
  return ownerItem({
    owner,
    from: [],
    ...(role.startsWith('urn:') ? { type: 'CUSTOM', typeUrn: role } : { type: role }),
  });
}
