import { nameRulesOf, type EntityRule, type ReadScope, type TableRule } from '#core/access';
import { encodeTableName, tableUrnPrefix } from '#core/tables';

/** Any run of a table's name as its URN spells it. It never ends inside an escape. */
const ENCODED_RUN = '(?:[^%]|%2[589C]|%E2%90%9F)*';

/** A scope as the right side of `urn ~`; null if it admits every URN. */
export function scopePattern(scope: ReadScope): string | null {
  if (scope === null) return null;
  const rules = nameRulesOf(scope);
  if (rules.length === 0) return '^(?!.*)$';
  return `^(?:${rules.map((rule) => ('schema' in rule ? tablePattern(rule) : entityPattern(rule))).join('|')})$`;
}

function tablePattern({ schema, nameGlob }: TableRule): string {
  const encodedName = nameGlob.split('*').map(encodeTableName).map(literal).join(ENCODED_RUN);
  return `${literal(tableUrnPrefix(schema))}${encodedName}\\)`;
}

function entityPattern({ entityType, urnGlob }: EntityRule): string {
  const ofType = entityType === '*' ? `(?!${literal(tableUrnPrefix())})` : `(?=urn:[^:]+:${literal(entityType)}:)`;
  return ofType + urnGlob.split('*').map(literal).join('.*');
}

function literal(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}
