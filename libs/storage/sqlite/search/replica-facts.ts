import { Failure } from '#base/errors';
import { groupBy } from '#base/multimap';
import { scopeOf, type Measured } from '#core/profile';
import { FOREVER } from '../schema.js';
import type { Hits, Session } from './session.js';
import { sql, type Sql } from './sql.js';

// What the replica knows of an entity beside its search document.

/** For each of the entities, those that it has this relationship to now. */
export function targetsOf(session: Session, urns: readonly string[], relationship: string): Map<string, string[]> {
  const edges = session.rows<[string, string]>(sql`
    SELECT source.urn, target.urn FROM json_each(${JSON.stringify(urns)}) wanted
    CROSS JOIN nodes source ON source.urn = wanted.value
    CROSS JOIN edges e ON e.owner = source.id AND e.until = ${FOREVER} AND e.name = ${relationship}
    CROSS JOIN nodes target ON target.id = e.target`);
  return new Map([...groupBy(edges, ([source]) => source)].map(([urn, own]) => [urn, own.map(([, target]) => target)]));
}

export interface PointLeaf {
  readonly entityType: string;
  readonly aspectName: string;
  readonly path: readonly string[];
  /** Texts that win over any other value, however much newer. */
  readonly preferred?: readonly string[];
}

/** For each of the entities, the value in its newest point that has one. A point about a part of a table does not count. */
export function latestValues(
  session: Session,
  entities: Hits,
  leaf: PointLeaf,
  parts: 'any' | 'whole',
): Map<string, string> {
  const { entityType, aspectName, path, preferred } = leaf;
  if (session.schema.isMutated(entityType, aspectName))
    throw new Failure('unsupported', `a search cannot use ${aspectName}, because a mutator may change how it reads`);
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
  const rows = session.rows<[string, string | null]>(
    sql`SELECT entity.urn, ${latest} FROM (${session.select(sql`d.urn AS urn`, entities)}) entity`,
  );
  const textOf = (json: string): string => (json.startsWith('"') ? (JSON.parse(json) as string) : json);
  return new Map(rows.flatMap(([urn, json]) => (json === null ? [] : [[urn, textOf(json)]])));
}
