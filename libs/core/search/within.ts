import { Failure, quote } from '#base/errors';
import { entityTypeOf } from '#base/urn';
import { PLACE, URN } from '#core/indexing';
import type { Check } from './conditions.js';
import { fieldsOf } from './fields.js';
import { matching, NOT_REMOVED } from './hits.js';
import { nameKeys, valueKey } from './keys.js';
import { allOf, anyOf } from './match.js';
import { fullPaths } from './places.js';
import { ofTypes, withDescendants } from './references.js';
import type { Session } from './session.js';

/** By the type of a parent, the fields by which an entity is directly below one. */
const MEMBER_FIELDS = new Map([
  ['domain', ['domains', 'parentDomain']],
  ['container', ['container']],
  ['glossaryNode', ['glossaryTerms', 'parentNode']],
]);
const KINDS = 'domain, container or glossary node';
const MAX_LISTED = 5;

/** An entity passes one of these if it is at any depth below the parent that has this name or URN. */
export function checksWithin(session: Session, name: string): Check[] {
  const parent = parentNamed(session, name);
  const fields = (MEMBER_FIELDS.get(entityTypeOf(parent)) ?? []).flatMap((field) => fieldsOf(session, field));
  const values = withDescendants(session, [parent], fields);
  const checks = fields.map((field): Check => ({ field, comparison: 'EQUAL', values }));
  return entityTypeOf(parent) === 'container' ? [...checks, checkBrowsedBelow(session, [parent])] : checks;
}

/** An entity passes it if browsing shows it at any depth below one of these steps. */
export function checkBrowsedBelow(session: Session, steps: readonly string[]): Check {
  // The dictionary also has places that the caller cannot see, but no document that the caller can see is there.
  const places = session.placesWithEntities();
  const wanted = new Set(steps);
  const below = [...fullPaths(session, places)].filter(([, [, ...path]]) => path.some((step) => wanted.has(step)));
  return { field: fieldsOf(session, PLACE)[0], comparison: 'EQUAL', values: below.map(([place]) => place) };
}

function parentNamed(session: Session, name: string): string {
  const [found, ...others] = name.startsWith('urn:')
    ? [name].filter((urn) => isKnown(session, urn))
    : named(session, name);
  if (found === undefined) throw new Failure('invalid', `within: ${quote(name)} names no ${KINDS}`);
  if (others.length === 0) return found;
  const listed = [found, ...others].slice(0, MAX_LISTED).join(', ') + (others.length < MAX_LISTED ? '' : ' and more');
  throw new Failure('invalid', `within: ${quote(name)} names more than one ${KINDS}; give its URN: ${listed}`);
}

/** Those called just so, or else so in another case, or else with a URN that ends so. */
function named(session: Session, name: string): string[] {
  const types = [...MEMBER_FIELDS.keys()];
  const { verbatim, folded } = nameKeys(name);
  for (const key of [verbatim, folded]) {
    const hits = { match: allOf([key, ofTypes(types)]), conditions: [NOT_REMOVED] };
    const urns = session.urns(hits, MAX_LISTED + 1);
    if (urns.length > 0) return urns;
  }
  return types.map((type) => `urn:li:${type}:${name}`).filter((urn) => isKnown(session, urn));
}

/** A parent need not be an entity: it is enough that one names it. */
function isKnown(session: Session, urn: string): boolean {
  const fields = MEMBER_FIELDS.get(entityTypeOf(urn));
  if (!fields) return false;
  const mentions = [URN, 'browsePathV2', ...fields].map((field) => valueKey(field, urn));
  return session.count(matching(anyOf(mentions)), 1) > 0;
}
