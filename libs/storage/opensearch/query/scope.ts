import { admitsName, nameRulesOf, traitRulesOf, type NameRule, type ReadScope } from '#core/access';
import type { Merging } from '#core/search';
import { tableUrnPrefix } from '#core/tables';
import { tableTerm } from '../views.js';
import { all, ALL, any, literal, not, oneOf, startingWith, wildcard, worth, type Query } from './dsl.js';

/** A read scope, and for each of its rules by traits, the entities that have them now. */
export interface Access {
  readonly scope: ReadScope;
  readonly admitted: readonly (readonly string[])[];
}

/** Where the fields of `Readable` are: those of the document, or of a name that is linked to it. */
type Path = '' | 'linked.';

const IS_MEMBER = oneOf('linked.isMember', [true]);

/** The documents that stand for the names, or the assets, that a caller sees. */
export function viewQuery(access: Access, merged: Merging | undefined): Query {
  if (!merged || !access.scope) return all(oneOf('views', [merged ?? 'names']), readable(access, ''));
  const isReadable = readable(access, 'linked.');
  const spoils = any([all(IS_MEMBER, not(isReadable)), all(oneOf('linked.joinsIn', [merged]), isReadable)]);
  return all(oneOf('mergings', [merged]), readable(access, ''), not(linked(spoils)));
}

/** The assets of which the caller reads several names but not all, and that are too large for such a part to have a document. */
export function unlistedQuery(access: Access, merged: Merging): Query {
  const isReadable = readable(access, 'linked.');
  const filter = all(oneOf('unlisted', [merged]), linked(all(IS_MEMBER, not(isReadable))));
  return all(filter, { function_score: { query: linked(worth(1, all(IS_MEMBER, isReadable))), min_score: 2 } });
}

function linked(query: Query): Query {
  return { nested: { path: 'linked', query, score_mode: 'sum' } };
}

function readable({ scope, admitted }: Access, path: Path): Query {
  if (!scope) return ALL;
  const byTraits = traitRulesOf(scope).flatMap(({ names }, at) => {
    const [whole, byColumns] = [[] as string[], [] as string[]];
    for (const urn of admitted[at] ?? []) (admitsName(names, urn) ? whole : byColumns).push(urn);
    return [oneOf(`${path}subject`, whole), all(oneOf(`${path}subject`, byColumns), byNames(names, path))];
  });
  return any([byNames(nameRulesOf(scope), path), ...byTraits]);
}

/** The counterpart of `admitsName`. Whole URNs share a clause, so a role may list any number. */
function byNames(rules: readonly NameRule[], path: Path): Query {
  const isWhole = (rule: NameRule): boolean => 'urnGlob' in rule && !rule.urnGlob.includes('*');
  const urns = rules.flatMap((rule) =>
    'urnGlob' in rule && isWhole(rule) && admitsName([rule], rule.urnGlob) ? rule.urnGlob : [],
  );
  const globbed = rules
    .filter((rule) => !isWhole(rule))
    .map((rule) => {
      if ('schema' in rule)
        return wildcard(`${path}table`, literal(tableTerm(rule.schema, '')) + patternOf(rule.nameGlob));
      const ofType =
        rule.entityType === '*'
          ? not(startingWith(`${path}urn`, tableUrnPrefix()))
          : oneOf(`${path}type`, [rule.entityType]);
      return all(ofType, rule.urnGlob === '*' ? ALL : wildcard(`${path}urn`, patternOf(rule.urnGlob)));
    });
  return any([oneOf(`${path}urn`, urns), ...globbed]);
}

function patternOf(glob: string): string {
  return glob.split('*').map(literal).join('*');
}
