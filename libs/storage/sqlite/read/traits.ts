import type { Database } from 'better-sqlite3';
import { PARENT_ASPECT, selvesOf, TRAIT_ASPECTS, type Stated, type Traits } from '#core/access';
import { statement } from '../statements.js';

const ANY_OF = 'json_each(@anyOf) wanted CROSS JOIN nodes named ON named.urn = wanted.value';

const NAMING = `SELECT n.urn FROM ${ANY_OF} CROSS JOIN traits t ON t.named = named.id AND t.aspect = @aspectName
  CROSS JOIN nodes n ON n.id = t.node`;

const NAMED_BY = `SELECT named.urn FROM nodes n CROSS JOIN traits t ON t.node = n.id AND t.aspect = ?
  CROSS JOIN nodes named ON named.id = t.named WHERE n.urn = ?`;

const STAMPS = `SELECT json_group_array(json_array(named.id, s.sequence))
  FROM ${ANY_OF} CROSS JOIN trait_stamps s ON s.named = named.id`;

/** The entity's own value of this aspect must name one of these URNs. */
interface TraitTest {
  readonly aspectName: string;
  readonly anyOf: readonly string[];
}

/** `hasTraits` holds where all of these do, with the subdomains and groups that there are now. */
export function traitTests(db: Database, { domain, tag, owner }: Traits): TraitTest[] {
  const stated: Stated = (urn, aspectName) => statement<string>(db, NAMED_BY).pluck().all(aspectName, urn);
  const domains = new Set(domain === undefined ? [] : [domain]);
  for (const each of domains)
    for (const below of passing(db, { aspectName: PARENT_ASPECT, anyOf: [each] })) domains.add(below);
  return [
    { aspectName: TRAIT_ASPECTS.owner, anyOf: owner === undefined ? [] : selvesOf(owner, stated) },
    { aspectName: TRAIT_ASPECTS.tag, anyOf: tag === undefined ? [] : [tag] },
    { aspectName: TRAIT_ASPECTS.domain, anyOf: [...domains] },
  ].filter(({ anyOf }) => anyOf.length > 0);
}

/** The entities that pass all the tests. */
export function holdersOf(db: Database, tests: readonly TraitTest[]): string[] {
  const [first = [], ...others] = tests.map((test) => passing(db, test));
  const sets = others.map((urns) => new Set(urns));
  return [...new Set(first)].filter((urn) => sets.every((set) => set.has(urn)));
}

/** Differs whenever `holdersOf` does. */
export function stampOf(db: Database, tests: readonly TraitTest[]): string {
  const anyOf = JSON.stringify(tests.flatMap((test) => test.anyOf));
  return statement<string>(db, STAMPS).pluck().get({ anyOf }) ?? '';
}

function passing(db: Database, { aspectName, anyOf }: TraitTest): string[] {
  return statement<string>(db, NAMING)
    .pluck()
    .all({ aspectName, anyOf: JSON.stringify(anyOf) });
}
