import { groupBy } from '#base/multimap';
import { assetOf } from '#base/urn';
import { URN, type CheckResult } from '#core/indexing';
import { scopeOf, type Measured } from '#core/profile';
import type { Facts, PointLeaf } from '#core/search';
import { FOREVER } from '../schema.js';
import { IS_ASSET, ofFields } from './expressions.js';
import type { SqlSession } from './session.js';
import { fieldPath, sql, type Sql } from './sql.js';

// What the replica knows of an entity beside its search document.

export function targetsOf(session: SqlSession, urns: readonly string[], relationship: string): Map<string, string[]> {
  const edges = session.rows<[string, string]>(sql`
    SELECT source.urn, target.urn FROM json_each(${JSON.stringify(urns)}) wanted
    CROSS JOIN nodes source ON source.urn = wanted.value
    CROSS JOIN edges e ON e.owner = source.id AND e.until = ${FOREVER} AND e.name = ${relationship}
    CROSS JOIN nodes target ON target.id = e.target`);
  const shown = edges.filter(([, target]) => isShown(session, target));
  return new Map([...groupBy(shown, ([source]) => source)].map(([urn, own]) => [urn, own.map(([, target]) => target)]));
}

export function linksAmong(session: SqlSession, urns: readonly string[]): [string, string][] {
  return session.rows<[string, string]>(sql`
    WITH named AS MATERIALIZED (SELECT id, urn FROM nodes WHERE urn IN (SELECT value FROM json_each(${JSON.stringify(urns)})))
    SELECT source.urn, target.urn FROM named source
      CROSS JOIN edges e ON e.source = source.id AND e.until = ${FOREVER}
      CROSS JOIN named target ON target.id = e.target
    WHERE e.owner IN (e.source, e.target) AND (e.flow != 0 OR e.name = 'ForeignKeyToDataset')`);
}

/**
 * A column of a document's row `r` in `check_results`, or null. Of the results for an asset, the one that saw its columns' entities
 * counts if the caller may read them all.
 */
export function storedResult(session: SqlSession, check: string, column: Sql): Sql {
  const names = sql`iif(${IS_ASSET}, ${ofFields(sql`fields -> ${fieldPath(URN)}`)}, '')`;
  return resultOf(session, check, column, sql`d.urn`, names);
}

export function checkResults(
  session: SqlSession,
  { check, assets }: Parameters<Facts['checkResults']>[0],
): (CheckResult | null)[] {
  const keys = assets.map((names) => [names[0], names.length > 1 ? JSON.stringify(names) : '']);
  const whole = sql`json_object('outcome', r.outcome, 'problems', json(r.problems))`;
  const result = resultOf(session, check, whole, sql`asset.value ->> 0`, sql`asset.value ->> 1`);
  return session
    .column<string | null>(sql`SELECT ${result} FROM json_each(${JSON.stringify(keys)}) asset ORDER BY asset.key`)
    .map((text) => JSON.parse(text ?? 'null') as CheckResult | null);
}

function resultOf(session: SqlSession, check: string, column: Sql, urn: Sql, names: Sql): Sql {
  const mayRead = session.scope?.admits;
  const seesColumns = mayRead
    ? session.test(sql`r.column_entities`, (urns) => (JSON.parse(urns) as string[]).every((urn) => mayRead(urn)))
    : sql`TRUE`;
  return sql`(SELECT ${column} FROM check_results r
    WHERE r.urn = ${urn} AND r.names = ${names} AND r.name = ${check} AND r.with_columns = (${seesColumns}))`;
}

/** `entities` is a query with the column `urn`. */
export function latestValues(session: SqlSession, entities: Sql, leaf: PointLeaf): Map<string, string> {
  const { aspectName, path, parts, preferred } = leaf;
  const value = sql`p.value -> ${`$.${path.map((step) => JSON.stringify(step)).join('.')}`}`;
  const isWhole = session.test(
    sql`json_object('partitionSpec', p.value -> '$.partitionSpec')`,
    (point) => scopeOf(JSON.parse(point) as Measured) === 'table',
  );
  // A profile's figure is below zero if its source did not know it.
  const isKnown = aspectName === 'datasetProfile' ? sql`${value} NOT LIKE '-%'` : sql`${value} IS NOT NULL`;
  const newest = (
    condition: Sql,
  ): Sql => sql`(SELECT ${value} FROM nodes n CROSS JOIN points p ON p.node = n.id AND p.aspect = ${aspectName}
    WHERE n.urn = entity.urn AND ${condition} AND ${parts === 'whole' ? isWhole : sql`TRUE`}
    ORDER BY p.point_id DESC LIMIT 1)`;
  const isPreferred = sql`${value} ->> '$' IN (SELECT value FROM json_each(${JSON.stringify(preferred ?? [])}))`;
  const latest = preferred ? sql`coalesce(${newest(isPreferred)}, ${newest(isKnown)})` : newest(isKnown);
  const rows = session.rows<[string, string | null]>(sql`SELECT entity.urn, ${latest} FROM (${entities}) entity`);
  const textOf = (json: string): string => (json.startsWith('"') ? (JSON.parse(json) as string) : json);
  const found = rows.flatMap(([urn, json]): [string, string][] => (json === null ? [] : [[urn, textOf(json)]]));
  return new Map(found.filter(([, text]) => isShown(session, text)));
}

function isShown({ hidesReferences, scope }: SqlSession, value: string): boolean {
  return !hidesReferences || !value.startsWith('urn:') || scope?.admits(assetOf(value)) === true;
}
