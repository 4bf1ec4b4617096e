import type { Database, Statement } from 'better-sqlite3';
import { LRUCache } from 'lru-cache';
import type { ReadScope } from '#core/access';
import { fold, type SearchSchema } from '#core/indexing';
import { checkInterrupt, interruptible, notInterrupted } from '../interrupt.js';
import { scopePredicate } from '../read-scope.js';
import { EVERYTHING } from './keys.js';
import type { Match } from './match.js';
import { joinSql, sql, Sql } from './sql.js';

/** A set of documents. Its conditions call the row of `search_documents` `d`. */
export interface Hits {
  readonly match: Match;
  readonly conditions: readonly Sql[];
}

export const NOT_REMOVED = sql`NOT d.removed`;
export const FIELDS = sql`(SELECT fields FROM search_fields f WHERE f.id = d.id)`;

const INTERRUPTIBLE = new Sql(interruptible('d.id', 'search_not_interrupted'));

type Predicate = (text: string) => boolean;

const predicatesOf = new WeakMap<Database, Predicate[]>();
const statementsOf = new WeakMap<Database, LRUCache<string, Statement>>();

/** One caller's view of the index for one query. Documents are only read through `select`, which applies the scope. */
export class Session {
  private readonly predicates: Predicate[];
  private readonly inScope: readonly Sql[];

  constructor(
    private readonly db: Database,
    readonly schema: SearchSchema,
    scope: ReadScope,
  ) {
    this.predicates = predicatesOf.get(db) ?? defineFunctions(db);
    this.predicates.length = 0;
    this.inScope = scope ? [this.test(sql`d.urn`, scopePredicate(scope))] : [];
  }

  /** A condition that runs a function on some text of each row. */
  test(text: Sql, predicate: Predicate): Sql {
    return sql`search_test(${this.predicates.push(predicate) - 1}, ${text})`;
  }

  select(columns: Sql, { match, conditions }: Hits): Sql {
    const where = joinSql([INTERRUPTIBLE, ...this.inScope, ...conditions], ' AND ');
    if (match === EVERYTHING) return sql`SELECT ${columns} FROM search_documents d WHERE ${where}`;
    return sql`SELECT ${columns} FROM search_postings p CROSS JOIN search_documents d ON d.id = p.rowid
      WHERE p.search_postings MATCH ${match} AND ${where}`;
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
}

export function isAmong(match: Match): Sql {
  return sql`d.id IN (SELECT rowid FROM search_postings WHERE search_postings MATCH ${match})`;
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

function defineFunctions(db: Database): Predicate[] {
  const predicates: Predicate[] = [];
  db.function('search_test', (slot: number, text: string) => Number(predicates[slot]?.(text) ?? false));
  db.function('search_not_interrupted', { varargs: true }, notInterrupted);
  db.function('search_fold', { deterministic: true }, (text: string | null) => text && fold(text));
  predicatesOf.set(db, predicates);
  return predicates;
}
