import type { Database } from 'better-sqlite3';
import { FOREVER } from './schema.js';
import { dumpClusters, dumpDocuments, dumpPostings } from './search/index.js';
import { readPosition } from './state.js';

const MAX_PROBLEMS = 100;

/** What names a row, and what it holds. */
type Row = readonly [name: string, content: string];

/** Rows in the order of their names' UTF-8 bytes, which is SQLite's. */
type Dump = (db: Database, horizon: number) => Iterable<Row>;

function query(sql: string): Dump {
  return (db, horizon) =>
    db
      .prepare<[object], Row>(sql)
      .raw()
      .iterate({ horizon: BigInt(horizon) });
}

/** No URN holds a control character, so this sorts before any of its text. */
const THEN = `|| char(9) ||`;

const urnOf = (node: string): string => `coalesce((SELECT urn FROM nodes WHERE id = ${node}), '?')`;

const values = (table: string): Dump =>
  query(`
    SELECT n.urn ${THEN} v.aspect ${THEN} v.point_id,
      json_array(v.sequence, v.version, v.time, v.actor, v.system_metadata, v.derived, v.value)
    FROM nodes n CROSS JOIN ${table} v ON v.node = n.id ORDER BY n.urn, v.aspect, v.point_id`);

/** A replay of a trimmed log cannot know how long before the horizon something began. */
const SINCE = 'max(since, @horizon)';
const HELD = `until > ${SINCE}`;

const DUMPS: Readonly<Record<string, Dump>> = {
  aspect: values('aspects'),
  point: values('points'),
  edge: query(`
    SELECT ${urnOf('source')} ${THEN} name ${THEN} ${urnOf('target')} ${THEN} 'stated by' ${THEN} ${urnOf('owner')} ${THEN} aspect
        ${THEN} iif(until = ${FOREVER}, '', 'until ' || until) AS label,
      json_array(flow, (SELECT urn FROM nodes WHERE id = via), ${SINCE}) AS content
    FROM edges WHERE ${HELD} ORDER BY label, content`),
  'column list': query(`
    SELECT ${urnOf('node')} ${THEN} aspect ${THEN} iif(until = ${FOREVER}, '', 'until ' || until) AS label,
      json_array(field_paths, ${SINCE})
    FROM schemas WHERE ${HELD} ORDER BY label`),
  'link between names': query(`
    SELECT ${urnOf('owner')} ${THEN} aspect ${THEN} kind ${THEN} ${urnOf('other')}
        ${THEN} iif(until = ${FOREVER}, '', 'until ' || until) AS label, json_array(${SINCE})
    FROM name_links WHERE ${HELD} ORDER BY label`),
  'list of names of': query(`
    SELECT ${urnOf('node')} AS label,
      (SELECT json_group_array(json_array(name.value ->> 1, (SELECT n.urn FROM nodes n WHERE n.id = name.value ->> 0))) FROM json_each(names) name)
    FROM current_names ORDER BY label`),
  trait: query(
    `SELECT ${urnOf('node')} ${THEN} aspect ${THEN} ${urnOf('named')} AS label, '' FROM traits ORDER BY label`,
  ),
  deletion: query(`
    SELECT ${urnOf('node')} ${THEN} aspect ${THEN} iif(until = ${FOREVER}, '', 'until ' || until) AS label,
      json_array(hard, ${SINCE})
    FROM removals WHERE ${HELD} ORDER BY label`),
  'check result': query(`
    SELECT urn ${THEN} name ${THEN} names ${THEN} iif(with_columns, '', 'without column entities') AS label,
      json_array(outcome, problems, column_entities)
    FROM check_results ORDER BY label`),
  'search document': (db) => dumpDocuments(db),
  'linked names of': (db) => dumpClusters(db),
  'full-text entry': (db) => dumpPostings(db),
};

/** Names the rows in which a replica differs from one rebuilt to the same sequence. Never quotes a value. */
export function compareReplicas(live: Database, rebuilt: Database): string[] {
  const horizon = Math.max(readPosition(live).trimmedThrough, readPosition(rebuilt).trimmedThrough);
  const problems: string[] = [];
  let count = 0;
  for (const [kind, dump] of Object.entries(DUMPS)) {
    for (const [name, how] of differences(dump(live, horizon), dump(rebuilt, horizon))) {
      if (++count <= MAX_PROBLEMS) problems.push(`${kind} ${name.replaceAll('\t', ' ').trim()} ${how}`);
    }
  }
  return count > MAX_PROBLEMS ? [...problems, `and ${count - MAX_PROBLEMS} more`] : problems;
}

function* differences(liveRows: Iterable<Row>, rebuiltRows: Iterable<Row>): Generator<[name: string, how: string]> {
  const [lives, rebuilts] = [liveRows[Symbol.iterator](), rebuiltRows[Symbol.iterator]()];
  const next = (rows: Iterator<Row>): Row | undefined => rows.next().value as Row | undefined;
  try {
    let [live, rebuilt] = [next(lives), next(rebuilts)];
    while (live || rebuilt) {
      if (live && live[0] === rebuilt?.[0]) {
        if (live[1] !== rebuilt[1]) yield [live[0], 'differs from a rebuild'];
        [live, rebuilt] = [next(lives), next(rebuilts)];
      } else if (live && (!rebuilt || Buffer.compare(Buffer.from(live[0]), Buffer.from(rebuilt[0])) < 0)) {
        yield [live[0], 'is in the replica but not in a rebuild'];
        live = next(lives);
      } else if (rebuilt) {
        yield [rebuilt[0], 'is missing from the replica'];
        rebuilt = next(rebuilts);
      }
    }
  } finally {
    lives.return?.();
    rebuilts.return?.();
  }
}
