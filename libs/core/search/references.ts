import { ENTITY_NAME, ENTITY_TYPE, type FieldInfo } from '#core/indexing';
import { fieldsOf } from './fields.js';
import { EVERYTHING, nameKeys, valueKey } from './keys.js';
import { allOf, anyOf, type Match } from './match.js';
import { NOT_REMOVED, urnIn } from './hits.js';
import type { Session } from './session.js';

const MAX_NAME_MATCHES = 20;
const PARENTS_PER_QUERY = 100;

export function ofTypes(types: Iterable<string>): Match {
  return anyOf([...types].map((type) => valueKey(ENTITY_TYPE, type)));
}

/** The entities with this name that the fields could refer to. It finds a domain or an owner whose URN says nothing. */
export function urnsNamed(session: Session, name: string, fields: readonly FieldInfo[]): string[] {
  const types = new Set(fields.flatMap((field) => [...field.targets]));
  if (types.size === 0) return [];
  const { folded, spelled = folded } = nameKeys(name);
  // Most texts name nothing, which one lookup shows.
  if (session.count({ match: spelled, conditions: [] }, 1) === 0) return [];
  const hits = { match: allOf([spelled, ofTypes(types)]), conditions: [NOT_REMOVED] };
  return session.urns(hits, MAX_NAME_MATCHES);
}

/** As `urnsNamed`, for a name with wildcards. It reads the name of every entity that the fields could refer to. */
export function urnsNamedLike(session: Session, pattern: string, fields: readonly FieldInfo[]): string[] {
  const types = fields.flatMap((field) => [...field.targets]);
  if (types.length === 0) return [];
  const checks = fieldsOf(session, ENTITY_NAME).map(
    (field) => ({ field, comparison: 'MATCHES', values: [pattern] }) as const,
  );
  return session.urns({
    match: ofTypes(new Set(types)),
    conditions: [NOT_REMOVED, { kind: 'filter', groups: [[{ checks, negated: false }]] }],
  });
}

/** The URNs and everything above them. */
export function withAncestors(session: Session, urns: readonly string[]): string[] {
  const parentFields = parentFieldsOf(session);
  return closure(urns, (frontier) =>
    session
      .documents({ match: EVERYTHING, conditions: [urnIn(frontier)] })
      .flatMap((fields) => parentFields.flatMap(({ name }) => fields.get(name) ?? [])),
  );
}

/** The URNs and what is below them, as far as the fields could refer to it: a schema, but not each of its tables. */
export function withDescendants(session: Session, urns: readonly string[], fields: readonly FieldInfo[]): string[] {
  const parentFields = parentFieldsOf(session);
  const typed = fields.every((field) => field.targets.size > 0);
  const types = typed ? ofTypes([...fields, ...parentFields].flatMap((field) => [...field.targets])) : EVERYTHING;
  return closure(urns, (frontier) => {
    const children = anyOf(frontier.flatMap((urn) => parentFields.map(({ name }) => valueKey(name, urn))));
    return session.urns({ match: allOf([children, types]), conditions: [] });
  });
}

function parentFieldsOf({ schema }: Session): FieldInfo[] {
  return [...schema.fields.values()].filter((field) => field.parent);
}

function closure(start: readonly string[], step: (frontier: string[]) => string[]): string[] {
  const seen = new Set(start);
  const found = [...seen];
  for (let at = 0; at < found.length;) {
    const frontier = found.slice(at, at + PARENTS_PER_QUERY);
    at += frontier.length;
    for (const urn of step(frontier)) {
      if (!seen.has(urn)) found.push(urn);
      seen.add(urn);
    }
  }
  return found;
}
