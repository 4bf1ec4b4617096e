import { admitsName, nameRulesOf, type ReadScope } from '#core/access';

/** A scope as a function that SQLite calls for each row. */
export function scopePredicate(scope: NonNullable<ReadScope>): (urn: string) => boolean {
  const names = nameRulesOf(scope);
  return (urn) => admitsName(names, urn);
}
