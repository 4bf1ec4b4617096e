import pg from 'pg';
import { COLUMN_TYPE } from '#base/urn';
import {
  GROUP_ASPECTS,
  nameRulesOf,
  PARENT_ASPECT,
  TRAIT_ASPECTS,
  TRAIT_PATHS,
  traitRulesOf,
  type EntityRule,
  type NameRule,
  type ReadScope,
  type TableRule,
  type TraitRule,
} from '#core/access';
import { encodeTableName, tableUrnPrefix } from '#core/tables';

const quoted = pg.escapeLiteral;

/** Any run of a table's name as its URN spells it. It never ends inside an escape. */
const ENCODED_RUN = '(?:[^%]|%2[589C]|%E2%90%9F)*';

/** A column's dataset is the first part of its key. Nested deeper than this, it is not found, and the column has no traits. */
const MAX_NESTING = 8;
const NESTED = `${'\\((?:[^()]|'.repeat(MAX_NESTING - 1)}\\([^()]*\\)${')*\\)'.repeat(MAX_NESTING - 1)}`;
const FIRST_PART = quoted(`^[^(]*\\(((?:[^(),]|${NESTED})*),`);

/** The rows of `aspects`, as `held`, with their values as `stored.value`. */
const VALUES = `aspects held CROSS JOIN LATERAL (SELECT value FROM changes WHERE sequence = held.sequence LIMIT 1) stored`;

/** `jsonb` refuses NUL and half a surrogate pair, which a value may hold beside its URNs. */
const AS_JSONB = String.raw`regexp_replace(replace(stored.value, E'\\\\', E'\\u005c'), E'\\\\u(?:0000|d[89a-f]..)', '?', 'g')::jsonb`;

/**
 * A condition that the scope admits the URN in a column, which must be given with its table's name. Traits are read from the
 * current values in the same statement, so no write pays to keep them elsewhere.
 */
export function inScope(scope: ReadScope, urn: string): string {
  if (scope === null) return 'true';
  return `(${[named(nameRulesOf(scope), urn), ...traitRulesOf(scope).map((rule) => byTraits(rule, urn))].join(' OR ')})`;
}

function named(rules: readonly NameRule[], urn: string): string {
  if (rules.length === 0) return 'false';
  const patterns = rules.map((rule) => ('schema' in rule ? tablePattern(rule) : entityPattern(rule)));
  return `${urn} ~ ${quoted(`^(?:${patterns.join('|')})$`)}`;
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

/** The lists of domains and groups do not depend on the row, so Postgres makes each once. */
function byTraits({ names, domain, tag, owner }: TraitRule, urn: string): string {
  const states = (aspectName: string, anyOf: string): string =>
    `EXISTS (SELECT FROM ${VALUES} WHERE held.urn = asset.urn AND ${isAspect(aspectName)}
       AND jsonb_exists_any(${statedIn(aspectName)}, ${anyOf}) OFFSET 0)`;
  const tests = [
    tag && states(TRAIT_ASPECTS.tag, `ARRAY[${quoted(tag)}]`),
    domain && states(TRAIT_ASPECTS.domain, withSubdomains(domain)),
    owner && states(TRAIT_ASPECTS.owner, withGroups(owner)),
  ];
  return `EXISTS (
    SELECT FROM (SELECT CASE WHEN ${isColumn(urn)} THEN substring(${urn} FROM ${FIRST_PART}) ELSE ${urn} END AS urn OFFSET 0) asset
    WHERE NOT ${isColumn('asset.urn')} AND (${named(names, 'asset.urn')} OR ${named(names, urn)})
      AND ${tests.filter(Boolean).join(' AND ')})`;
}

function withSubdomains(domain: string): string {
  return `ARRAY(
    WITH RECURSIVE nesting AS MATERIALIZED (
      SELECT held.urn, ${statedIn(PARENT_ASPECT)} ->> 0 AS parent FROM ${VALUES}
      WHERE held.urn > 'urn:li:domain:' AND held.urn < 'urn:li:domain;' AND ${isAspect(PARENT_ASPECT)}
    ), below (urn) AS (
      SELECT ${quoted(domain)} COLLATE "C" UNION SELECT nesting.urn FROM nesting JOIN below ON nesting.parent = below.urn
    ) SELECT urn FROM below)`;
}

function withGroups(person: string): string {
  const groups = GROUP_ASPECTS.map(
    (aspectName) => `SELECT joined FROM ${VALUES}, jsonb_array_elements_text(${statedIn(aspectName)}) joined
      WHERE held.urn = ${quoted(person)} AND ${isAspect(aspectName)} AND split_part(joined, ':', 3) = 'corpGroup'`,
  );
  return `ARRAY(SELECT ${quoted(person)} UNION ${groups.join(' UNION ')})`;
}

/** What the value names, as a JSON array. */
function statedIn(aspectName: string): string {
  const { field = '', member = '' } = TRAIT_PATHS.get(aspectName) ?? {};
  return `jsonb_path_query_array(${AS_JSONB}, '$.${field}[*]${member && `.${member}`}')`;
}

function isAspect(aspectName: string): string {
  return `held.aspect_name = '${aspectName}' AND held.point_id = ''`;
}

function isColumn(urn: string): string {
  return `(split_part(${urn}, ':', 3) = '${COLUMN_TYPE}')`;
}
