import type { Database, Statement } from 'better-sqlite3';
import { LRUCache } from 'lru-cache';
import type { ReadScope } from '#core/access';
import { fold, URN, type SearchSchema } from '#core/indexing';
import { checkInterrupt, interruptible, notInterrupted } from '../interrupt.js';
import { scopePredicate } from '../read-scope.js';
import { EVERYTHING } from './keys.js';
import type { Match } from './match.js';
import { FIRST_TEMPORARY_ID, regroup } from './regrouping.js';
import { fieldPath, joinSql, sql, Sql } from './sql.js';
import { ASSET, MERGED } from './tables.js';

/** A set of documents. Its conditions call the row of `search_documents` `d`. */
export interface Hits {
  readonly match: Match;
  readonly conditions: readonly Sql[];
  /** Set for assets in place of names. It says whether soft-deleted names take part in them. */
  readonly merged?: Merging;
}

export type Merging = 'withRemoved' | 'withoutRemoved';

/** Which documents stand for the assets that a caller sees, and whether some are in the temporary tables. */
interface Assets {
  readonly shown: Sql;
  readonly temporary: boolean;
}

const TABLE_SETS = ['search', 'regrouped'] as const;
type TableSet = (typeof TABLE_SETS)[number];

const IS_STORED = new Sql(`d.id < ${FIRST_TEMPORARY_ID}`);
const STORED_ASSETS: Assets = { shown: new Sql(`d.role != ${MERGED}`), temporary: false };

export const NOT_REMOVED = sql`NOT d.removed`;
export const IS_ASSET = new Sql(`(d.role = ${ASSET})`);
export const FIELDS = ofFields(sql`fields`);

const INTERRUPTIBLE = new Sql(interruptible('d.id', 'search_not_interrupted'));

type Predicate = (text: string) => boolean;
type RowFunction = (text: string) => boolean | string | null;

const functionsOf = new WeakMap<Database, RowFunction[]>();
const statementsOf = new WeakMap<Database, LRUCache<string, Statement>>();

/** One caller's view of the index for one query. Documents are only read through `select`, which applies the scope. */
export class Session {
  private readonly functions: RowFunction[];
  /** Absent if the caller may read everything. */
  readonly mayRead?: Predicate;
  private readonly inScope: readonly Sql[];
  private readonly assets = new Map<Merging, Assets>();

  constructor(
    private readonly db: Database,
    readonly schema: SearchSchema,
    private readonly scope: ReadScope,
  ) {
    this.functions = functionsOf.get(db) ?? defineFunctions(db);
    this.functions.length = 0;
    this.mayRead = scope ? scopePredicate(scope) : undefined;
    this.inScope = this.mayRead ? [this.test(sql`d.urn`, this.mayRead)] : [];
  }

  /** A condition that runs a function on some text of each row. */
  test(text: Sql, predicate: Predicate): Sql {
    return this.call(text, predicate);
  }

  /** What a function gives for some text of each row. */
  call(text: Sql, rowFunction: RowFunction): Sql {
    return sql`search_call(${this.functions.push(rowFunction) - 1}, ${text})`;
  }

  select(columns: Sql, { match, conditions, merged }: Hits): Sql {
    const { shown, temporary } = merged ? this.assetsOf(merged) : { shown: sql`NOT ${IS_ASSET}`, temporary: false };
    const where = joinSql([INTERRUPTIBLE, shown, ...this.inScope, ...conditions], ' AND ');
    if (!temporary) return sql`SELECT ${columns} FROM ${matching('search', match)} AND ${where}`;
    const both = TABLE_SETS.map((tables) => sql`SELECT d.* FROM ${matching(tables, match)}`);
    return sql`SELECT ${columns} FROM (${joinSql(both, ' UNION ALL ')}) d WHERE ${where}`;
  }

  rows<Row extends unknown[]>({ text, parameters }: Sql): Row[] {
    checkInterrupt();
    return statementFor(this.db, text).all(...parameters) as Row[];
  }

  /** The first column of each row. */
  column<Value>(query: Sql): Value[] {
    return this.rows<[Value]>(query).map(([value]) => value);
  }

  /** Stops counting at `max`, if that is given. */
  count(hits: Hits, max = -1): number {
    return this.column<number>(sql`SELECT count(*) FROM (${this.select(sql`1`, hits)} LIMIT ${max})`)[0] ?? 0;
  }

  /** A pair is one asset if the caller may read both names, and otherwise the readable one is alone. */
  private assetsOf(merging: Merging): Assets {
    const withRemoved = merging === 'withRemoved';
    const known = this.mayRead || withRemoved ? this.assets.get(merging) : STORED_ASSETS;
    if (known) return known;
    const mayRead = this.mayRead ?? (() => true);
    const { shown, temporary } = regroup(
      this.db,
      JSON.stringify([merging, this.scope]),
      ({ urn, removed }) => (withRemoved || !removed) && mayRead(urn),
    );
    const condition = sql`CASE WHEN d.cluster IS NULL THEN TRUE
      WHEN d.twin IS NOT NULL THEN ${this.test(sql`d.twin`, mayRead)} = ${IS_ASSET}
      ELSE ${this.test(sql`d.cluster || ' ' || d.group_key`, (group) => shown.has(group))} END`;
    this.assets.set(merging, { shown: condition, temporary });
    return { shown: condition, temporary };
  }
}

/** A FROM clause and the start of its WHERE. */
function matching(tables: TableSet, match: Match): Sql {
  const [documents, postings] = [new Sql(`${tables}_documents`), new Sql(`${tables}_postings`)];
  if (match === EVERYTHING) return sql`${documents} d WHERE TRUE`;
  return sql`${postings} p CROSS JOIN ${documents} d ON d.id = p.rowid WHERE p.${postings} MATCH ${match}`;
}

/** SQLite runs a subquery when a row first needs it, so the temporary tables cost nothing unless they have a hit. */
function inOwnTables(expression: (tables: TableSet) => Sql): Sql {
  return sql`iif(${IS_STORED}, ${expression('search')}, ${expression('regrouped')})`;
}

/** An expression of the document's `fields`. */
export function ofFields(expression: Sql): Sql {
  return inOwnTables((tables) => sql`(SELECT ${expression} FROM ${new Sql(`${tables}_fields`)} f WHERE f.id = d.id)`);
}

/** Looks each match up by itself, so there may be any number. */
export function isAmongAny(matches: readonly Match[]): Sql {
  return inOwnTables((tables) => {
    const postings = new Sql(`${tables}_postings`);
    return sql`d.id IN (SELECT p.rowid FROM json_each(${JSON.stringify(matches)}) wanted
      CROSS JOIN ${postings} p WHERE p.${postings} MATCH wanted.value)`;
  });
}

export function isAmong(match: Match): Sql {
  return inOwnTables((tables) => {
    const postings = new Sql(`${tables}_postings`);
    return sql`d.id IN (SELECT rowid FROM ${postings} WHERE ${postings} MATCH ${match})`;
  });
}

/** Like `urnIn`, and true of an asset too if it is of any name. It tests every row, where `urnIn` looks them up. */
export function anyNameIn(urns: readonly string[]): Sql {
  return sql`(${urnIn(urns)} OR (${IS_ASSET} AND EXISTS (
    SELECT 1 FROM json_each(${FIELDS}, ${fieldPath(URN)}) WHERE value IN (SELECT value FROM json_each(${JSON.stringify(urns)})))))`;
}

export function urnIn(urns: readonly string[]): Sql {
  return sql`d.urn IN (SELECT value FROM json_each(${JSON.stringify(urns)}))`;
}

/** Every value is a parameter, so queries of one shape share a statement. Preparing one costs about as much as running it. */
function statementFor(db: Database, text: string): Statement {
  let statements = statementsOf.get(db);
  if (!statements) {
    statements = new LRUCache({ max: 100, memoMethod: (sqlText) => db.prepare(sqlText).raw() });
    statementsOf.set(db, statements);
  }
  return statements.memo(text);
}

function defineFunctions(db: Database): RowFunction[] {
  const functions: RowFunction[] = [];
  db.function('search_call', (slot: number, text: string) => {
    const result = functions[slot]?.(text) ?? null;
    return typeof result === 'boolean' ? Number(result) : result;
  });
  db.function('search_not_interrupted', { varargs: true }, notInterrupted);
  db.function('search_fold', { deterministic: true }, (text: string | null) => text && fold(text));
  functionsOf.set(db, functions);
  return functions;
}
