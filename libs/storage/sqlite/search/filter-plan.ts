import { Failure, quote } from '#base/errors';
import { parseUrn } from '#base/urn';
import type { Criterion, Filter } from '#core/catalog';
import { ENTITY_TYPE, entityTypeNamed, fieldsNamed, REMOVED, type FieldInfo } from '#core/indexing';
import { checkInterrupt } from '../interrupt.js';
import { candidatesOf, predicateOf, type Check, type Comparison } from './conditions.js';
import { EVERYTHING } from './keys.js';
import { allOf, anyOf, without, type Match } from './match.js';
import { urnsNamed, withAncestors, withDescendants } from './references.js';
import { FIELDS, ofFields, type Hits, type Session } from './session.js';
import { fieldPath, joinSql, sql, type Sql } from './sql.js';

/** A criterion in terms of stored fields. It holds if any check does, or if none does when negated. */
interface Rule {
  readonly checks: readonly Check[];
  readonly negated: boolean;
}

/** FTS5 steps through every branch of an OR for each row, so past this many a scan is quicker. */
const MAX_KEYS = 400;
const KEYS_PER_WORDY_VALUE = 10;
/** Past this many it is quicker to hand a document over whole. */
const MAX_EXTRACTED_FIELDS = 8;

/**
 * Keys answer what they can. If that is not all, or `scan` says that there are few documents anyway, each remaining
 * document's fields are tested.
 */
export function planFilter(session: Session, filter: Filter, scan = false): Hits {
  if (filter.length === 0 || filter.some((group) => group.length === 0)) return { match: EVERYTHING, conditions: [] };
  const groups = filter.map((group) => group.map((criterion) => ruleOf(session, criterion)));
  let keysLeft = scan ? -1 : MAX_KEYS;
  let complete = true;
  const narrow = (rule: Rule): Match => {
    const keys = rule.checks.reduce((sum, check) => sum + costOf(check), 1);
    const affordable = keys <= keysLeft;
    const candidates = affordable ? rule.checks.map((check) => candidatesOf(session.schema, check)) : [];
    const exact = affordable && candidates.every((each) => each.exact);
    const match = anyOf(candidates.map((each) => each.match));
    complete &&= exact;
    if (!affordable) return EVERYTHING;
    keysLeft -= keys;
    if (!rule.negated) return match;
    return exact ? without(EVERYTHING, match) : EVERYTHING;
  };
  const match = anyOf(groups.map((group) => allOf(group.map(narrow))));
  return { match, conditions: complete ? [] : [scanCondition(session, groups)] };
}

export function namesRemoved(filter: Filter): boolean {
  return filter.some((group) => group.some(({ field }) => field === REMOVED || field === `${REMOVED}.keyword`));
}

function costOf({ field, values }: Check): number {
  return Math.max(values.length, 1) * (field.lookups.has('words') ? KEYS_PER_WORDY_VALUE : 1);
}

function scanCondition(session: Session, groups: readonly (readonly Rule[])[]): Sql {
  const tests = groups.map((group) =>
    group.map(({ checks, negated }) => ({
      checks: checks.map((check) => ({ name: check.field.name, holds: predicateOf(check) })),
      negated,
    })),
  );
  const names = new Set(tests.flat().flatMap(({ checks }) => checks.map(({ name }) => name)));
  return session.test(names.size > MAX_EXTRACTED_FIELDS ? FIELDS : someFields(names), (text) => {
    checkInterrupt();
    const fields = new Map(Object.entries(JSON.parse(text) as Record<string, string[] | null>));
    return tests.some((group) =>
      group.every(({ checks, negated }) => checks.some(({ name, holds }) => holds(fields.get(name) ?? [])) !== negated),
    );
  });
}

function someFields(names: Iterable<string>): Sql {
  const pairs = [...names].map((name) => sql`${name}, fields -> ${fieldPath(name)}`);
  return ofFields(sql`json_object(${joinSql(pairs, ', ')})`);
}

function ruleOf(session: Session, criterion: Criterion): Rule {
  checkInterrupt();
  const { condition, negated } = criterion;
  const fields = fieldsNamed(session.schema, criterion.field);
  const values = criterion.values.map((value) => value.toWellFormed());
  const rule = (comparison: Comparison, wanted: readonly string[], invert = false): Rule => ({
    checks: fields.map((field) => ({ field, comparison, values: wanted })),
    negated: negated !== invert,
  });
  const [field] = fields;
  if (!field) return mapEntryRule(session, criterion) ?? rule('EXISTS', [], condition === 'IS_NULL');
  switch (condition) {
    case 'IS_NULL':
      return rule('EXISTS', [], true);
    case 'ANCESTORS_INCL':
      return rule('EQUAL', withAncestors(session, values));
    case 'DESCENDANTS_INCL':
      return rule('EQUAL', withDescendants(session, values, fields));
    case 'RELATED_INCL':
      return rule('EQUAL', [...withAncestors(session, values), ...withDescendants(session, values, fields)]);
    case 'CONTAIN':
      return rule(field.kind === 'path' && values.every(isUrnText) ? 'EQUAL' : 'CONTAIN', values);
    case 'EQUAL':
    case 'IN':
    case 'IEQUAL':
      break;
    default:
      return rule(condition, values);
  }
  if (field.name === ENTITY_TYPE)
    return rule(
      'EQUAL',
      values.flatMap((value) => entityTypeNamed(session.schema, value) ?? []),
    );
  if (isFalseWhenAbsent(field) && values.includes('false'))
    return rule('EQUAL', values.includes('true') ? [] : ['true'], true);
  if (condition !== 'IEQUAL') return rule('EQUAL', values);
  const named = values.slice(0, MAX_KEYS).flatMap((value) => urnsNamed(session, value, fields));
  return { checks: [...rule('IEQUAL', values).checks, ...rule('EQUAL', named).checks], negated };
}

/** `customProperties.team` = `growth` asks for the entry `team=growth`. */
function mapEntryRule({ schema }: Session, { field: path, condition, values, negated }: Criterion): Rule | undefined {
  const [, name = '', key] = /^(\w+)\.(.+?)(?:\.keyword)?$/s.exec(path) ?? [];
  const field = schema.fields.get(name);
  if (!field) return undefined;
  if (condition === 'EXISTS' || condition === 'IS_NULL')
    return {
      checks: [{ field, comparison: 'START_WITH', values: [`${key}=`] }],
      negated: negated !== (condition === 'IS_NULL'),
    };
  const comparison = condition === 'IN' ? 'EQUAL' : condition;
  if (comparison !== 'EQUAL' && comparison !== 'IEQUAL' && comparison !== 'START_WITH')
    throw new Failure('invalid', `the condition ${condition} does not apply to the map entry ${quote(path)}`);
  return { checks: [{ field, comparison, values: values.map((value) => `${key}=${value}`) }], negated };
}

function isUrnText(value: string): boolean {
  return value.startsWith('urn:') && parseUrn(value).ok;
}

function isFalseWhenAbsent(field: FieldInfo): boolean {
  return field.kind === 'flag' || field.name === REMOVED;
}
