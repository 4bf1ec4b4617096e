import { Failure, quote } from '#base/errors';
import { decodeUrnPart, entityTypeOf, parseUrn } from '#base/urn';
import type { Criterion } from '#core/catalog';
import {
  checkOperand,
  ENTITY_TYPE,
  entityTypeNamed,
  mapEntryNamed,
  REMOVED,
  URN,
  WITHIN,
  type FieldInfo,
} from '#core/indexing';
import { checkInterrupt } from './interrupt.js';
import { predicateOf, type Check, type Comparison } from './conditions.js';
import { fieldsOf, isStored } from './fields.js';
import { MAX_KEYS } from './hits.js';
import { perQuery } from './per-query.js';
import { urnsNamed, urnsNamedLike, withAncestors, withDescendants } from './references.js';
import { relatedValues } from './related-values.js';
import type { Session } from './session.js';
import { checkBrowsedBelow, checksWithin } from './within.js';

/** A criterion in terms of stored fields. It holds if any check does, or if none does when negated. */
export interface Rule {
  readonly checks: readonly Check[];
  readonly negated: boolean;
}

type Fields = readonly [FieldInfo, ...FieldInfo[]];

/** It fails for a field, a condition or a value that cannot be answered. */
export const ruleOf = perQuery((session: Session, criterion: Criterion): Rule => {
  const { checks, negated } = statedRule(session, criterion);
  const possible = checks.filter(({ comparison, values }) => comparison === 'EXISTS' || values.length > 0);
  return { checks: possible.flatMap((check) => storedChecks(session, check)), negated };
});

/** Its checks are on the fields that the criterion names, wherever their values come from. */
export const statedRule = perQuery(resolve);

function resolve(session: Session, criterion: Criterion): Rule {
  checkInterrupt();
  const { condition, negated } = criterion;
  const values = criterion.values.map((value) => value.toWellFormed());
  if (condition === 'IS_NULL') return resolve(session, { ...criterion, condition: 'EXISTS', negated: !negated });
  if (condition === 'IN') return resolve(session, { ...criterion, condition: 'EQUAL' });

  const entry = mapEntryNamed(session.schema, criterion.field);
  const fields: Fields = entry ? [entry.field] : fieldsOf(session, criterion.field);
  const [field] = fields;
  const isEquality = condition === 'EQUAL' || condition === 'IEQUAL';
  if (field.name === WITHIN) {
    if (!isEquality && condition !== 'DESCENDANTS_INCL') throw unsupported(criterion);
    return { checks: values.flatMap((value) => checksWithin(session, value)), negated };
  }
  if (condition === 'ANCESTORS_INCL' || condition === 'DESCENDANTS_INCL' || condition === 'RELATED_INCL') {
    if (entry || (field.kind !== 'urn' && field.kind !== 'path')) throw unsupported(criterion);
    const above = condition === 'DESCENDANTS_INCL' ? [] : withAncestors(session, values);
    const below = condition === 'ANCESTORS_INCL' ? [] : withDescendants(session, values, fields);
    return { checks: checksOf(fields, 'EQUAL', [...above, ...below]), negated };
  }
  const { upTo } = criterion;
  if (entry) {
    const check = { field, comparison: condition, values, upTo, key: entry.key };
    return { checks: [isEquality ? asEntry(check) : check], negated };
  }
  if (isEquality || (condition === 'CONTAIN' && field.kind === 'path' && values.every(isUrnText)))
    return equalityRule(session, fields, condition === 'IEQUAL' ? condition : 'EQUAL', values, negated);
  if (condition === 'MATCHES') {
    const named = values.flatMap((pattern) => urnsNamedLike(session, pattern, fields));
    return {
      checks: [...checksOf(fields, condition, withDecoded(values)), ...checksOf(fields, 'EQUAL', named)],
      negated,
    };
  }
  if (!/^(GREATER|LESS)/.test(condition)) return { checks: checksOf(fields, condition, values), negated };
  const bounds = values.map((value) => operandOf(field, value));
  const end = upTo && { ...upTo, value: operandOf(field, upTo.value) };
  return { checks: checksOf(fields, condition, bounds).map((check) => ({ ...check, upTo: end })), negated };
}

function equalityRule(
  session: Session,
  fields: Fields,
  comparison: 'EQUAL' | 'IEQUAL',
  written: readonly string[],
  negated: boolean,
): Rule {
  const [field] = fields;
  const values = written.map((value) => operandOf(field, value));
  if (field.name === ENTITY_TYPE) {
    const types = values.flatMap((value) => entityTypeNamed(session.schema, value) ?? []);
    return { checks: checksOf(fields, 'EQUAL', types), negated };
  }
  if (isFalseWhenAbsent(field) && values.includes('false'))
    return { checks: checksOf(fields, 'EQUAL', values.includes('true') ? [] : ['true']), negated: !negated };
  if (field.kind === 'path') return { checks: pathChecks(session, fields, comparison, values), negated };
  if (comparison === 'EQUAL') return { checks: checksOf(fields, comparison, values), negated };
  const named = values.slice(0, MAX_KEYS).flatMap((value) => urnsNamed(session, value, fields));
  return {
    checks: [...checksOf(fields, comparison, withDecoded(values)), ...checksOf(fields, 'EQUAL', named)],
    negated,
  };
}

/** Stored names are compared without a URN's escapes, so a value that was copied with them is tried without them too. */
function withDecoded(values: readonly string[]): string[] {
  return [...new Set(values.flatMap((value) => (value.startsWith('urn:') ? value : [value, decodeUrnPart(value)])))];
}

/** What is below a container is what browsing shows there, whatever a stored path says: `datahub delete --recursive` takes it. */
function pathChecks(session: Session, fields: Fields, comparison: Comparison, values: readonly string[]): Check[] {
  const urns = values.filter(isUrnText);
  const others = values.filter((value) => !isUrnText(value) || entityTypeOf(value) !== 'container');
  return [...checksOf(fields, comparison, others), ...(urns.length > 0 ? [checkBrowsedBelow(session, urns)] : [])];
}

/** `customProperties.team` = `growth` asks for the value `team=growth`, which has a key in the index. */
function asEntry({ field, comparison, values, key }: Check): Check {
  return { field, comparison, values: values.map((value) => `${key}=${value}`) };
}

/** The entities that pass a check by values from elsewhere are asked for by URN. */
function storedChecks(session: Session, check: Check): Check[] {
  const related = relatedValues(session, check.field.name, { check });
  if (!related) return [check];
  const holds = predicateOf(check);
  const urns = [...related].filter(([, values]) => holds(values)).map(([urn]) => urn);
  return [...(isStored(check.field) ? [check] : []), ...checksOf(fieldsOf(session, URN), 'EQUAL', urns)];
}

function checksOf(fields: Fields, comparison: Comparison, values: readonly string[]): Check[] {
  return fields.map((field) => ({ field, comparison, values }));
}

function operandOf(field: FieldInfo, value: string): string {
  const operand = checkOperand(field, value);
  if (!operand.ok) throw new Failure('invalid', operand.error);
  return operand.value;
}

function unsupported({ field, condition }: Criterion): Failure {
  return new Failure('invalid', `the condition ${condition} does not apply to ${quote(field)}`);
}

function isUrnText(value: string): boolean {
  return value.startsWith('urn:') && parseUrn(value).ok;
}

function isFalseWhenAbsent(field: FieldInfo): boolean {
  return field.kind === 'flag' || field.name === REMOVED;
}
