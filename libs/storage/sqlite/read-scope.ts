import { entityTypeOf } from '#base/urn';
import { matchesGlob, type ReadScope } from '#core/access';
import { tableIdOf, tableUrnPrefix } from '#core/tables';

const TABLE_PREFIX = tableUrnPrefix();

/** A scope as a function that SQLite calls for each row. */
export function scopePredicate(scope: NonNullable<ReadScope>): (urn: string) => boolean {
  const tables = scope.filter((rule) => 'schema' in rule);
  const entities = scope.filter((rule) => 'entityType' in rule);
  return (urn) => {
    const type = entityTypeOf(urn);
    const isTable = urn.startsWith(TABLE_PREFIX);
    const id = isTable ? tableIdOf(urn) : undefined;
    return (
      tables.some(({ schema, nameGlob }) => id?.schema === schema && matchesGlob(nameGlob, id.name)) ||
      entities.some(
        ({ entityType, urnGlob }) => (entityType === '*' ? !isTable : entityType === type) && matchesGlob(urnGlob, urn),
      )
    );
  };
}
