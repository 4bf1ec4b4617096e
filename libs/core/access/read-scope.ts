import { assetOf, entityTypeOf } from '#base/urn';
import { tableIdOf, tableUrnPrefix } from '#core/tables';
import type { Traits } from './traits.js';

/**
 * The URNs that a caller may read: those that any rule admits, or with null every one. It is plain data, so it can cross
 * threads, and each store compiles it into a filter of its own.
 */
export type ReadScope = readonly (NameRule | TraitRule | Hiding)[] | null;

/** It admits nothing. With it, what the caller reads does not name what the rules leave out. */
export interface Hiding {
  readonly hideReferences: true;
}

/** What the URN alone decides. */
export type NameRule = EntityRule | TableRule;

/** The entities that have these traits now, and their columns. A rule of `names` must admit the entity, or a column's dataset. */
export interface TraitRule extends Traits {
  readonly names: readonly NameRule[];
}

export interface EntityRule {
  /** `*` is every type but Druid's tables. */
  readonly entityType: string;
  readonly urnGlob: string;
}

/** Druid's tables of one schema. The glob is over the bare name, in which an escape of the URN is one character. */
export interface TableRule {
  readonly schema: string;
  readonly nameGlob: string;
}

const TABLE_PREFIX = tableUrnPrefix();

export function nameRulesOf(scope: NonNullable<ReadScope>): NameRule[] {
  return scope.filter((rule): rule is NameRule => 'entityType' in rule || 'schema' in rule);
}

export function hidesReferences(scope: ReadScope): boolean {
  return scope?.some((rule) => 'hideReferences' in rule) ?? false;
}

export function traitRulesOf(scope: ReadScope): TraitRule[] {
  return scope?.filter((rule) => 'names' in rule) ?? [];
}

export function admitsName(rules: readonly NameRule[], urn: string): boolean {
  const type = entityTypeOf(urn);
  const isTable = urn.startsWith(TABLE_PREFIX);
  const id = isTable ? tableIdOf(urn) : undefined;
  return rules.some((rule) =>
    'schema' in rule
      ? id?.schema === rule.schema && matchesGlob(rule.nameGlob, id.name)
      : (rule.entityType === '*' ? !isTable : rule.entityType === type) && matchesGlob(rule.urnGlob, urn),
  );
}

/** Whether the rule would admit the entity if it had the traits. */
export function isCandidate({ names }: TraitRule, urn: string): boolean {
  return admitsName(names, urn) || admitsName(names, assetOf(urn));
}

/** `*` stands for any run of characters, and nothing else is special. No backtracking, since the name comes from the caller. */
export function matchesGlob(glob: string, name: string): boolean {
  const [first = '', ...pieces] = glob.split('*');
  const last = pieces.pop();
  if (last === undefined) return name === first;
  if (!name.startsWith(first)) return false;
  let end = first.length;
  for (const piece of pieces) {
    const at = name.indexOf(piece, end);
    if (at < 0) return false;
    end = at + piece.length;
  }
  return name.endsWith(last) && name.length - last.length >= end;
}
