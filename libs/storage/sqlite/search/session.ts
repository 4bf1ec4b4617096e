import type { Database, Statement } from 'better-sqlite3';
import { LRUCache } from 'lru-cache';
import { hidesReferences, type ReadScope } from '#core/access';
import { decodeFields, fold, PLACE, URN, type Fields, type SearchSchema } from '#core/indexing';
import {
  EVERYTHING,
  type Hits,
  type Merging,
  type Page,
  type PageRequest,
  type PointLeaf,
  type Session,
  type Tally,
} from '#core/search';
import { checkInterrupt, interruptible, notInterrupted } from '../interrupt.js';
import { compileScope, type CompiledScope } from '../read-scope.js';
import { conditionSql } from './conditions.js';
import { FIELDS, IS_ASSET, matching, someFields, TABLE_SETS } from './expressions.js';
import { countValues } from './facets.js';
import { readPage } from './paging.js';
import { regroup } from './regrouping.js';
import { latestValues, linksAmong, storedResult, targetsOf } from './replica-facts.js';
import { joinSql, sql, Sql } from './sql.js';
import { MERGED } from './tables.js';

/** Which documents stand for the assets that a caller sees, and whether some are in the temporary tables. */
interface Assets {
  readonly shown: Sql;
  readonly temporary: boolean;
  /** As `Regrouping.shown`. Absent if the stored assets are the caller's. */
  readonly groups?: ReadonlySet<string>;
}

const MAX_MATERIALIZED = 50;

const STORED_ASSETS: Assets = { shown: new Sql(`d.role != ${MERGED}`), temporary: false };

const INTERRUPTIBLE = new Sql(interruptible('d.id', 'search_not_interrupted'));

type Predicate = (text: string) => boolean;
type RowFunction = (text: string) => boolean | string | null;

const functionsOf = new WeakMap<Database, RowFunction[]>();
const statementsOf = new WeakMap<Database, LRUCache<string, Statement>>();

/** One caller's view of the index for one query. Rows are only read with `where`, which applies the scope. */
export class SqlSession implements Session {
  private readonly functions: RowFunction[];
  /** Absent if the caller may read everything. */
  readonly scope?: CompiledScope;
  /** Its documents then name nothing hidden, but what it reads from the replica beside them may. */
  readonly hidesReferences: boolean;
  /** Whether the query has prepared more hits than are worth listing. */
  protected isBroad = false;
  private readonly inScope: readonly Sql[];
  private readonly assets = new Map<Merging, Assets>();

  constructor(
    protected readonly db: Database,
    readonly schema: SearchSchema,
    scope: ReadScope,
  ) {
    this.functions = functionsOf.get(db) ?? defineFunctions(db);
    this.functions.length = 0;
    if (scope) this.scope = compileScope(db, scope);
    this.hidesReferences = hidesReferences(scope);
    this.inScope = this.scope ? [this.test(sql`d.urn`, this.scope.admits)] : [];
  }

  /** A condition that runs a function on some text of each row. */
  test(text: Sql, predicate: Predicate): Sql {
    return this.call(text, predicate);
  }

  /** What a function gives for some text of each row. */
  call(text: Sql, rowFunction: RowFunction): Sql {
    return sql`search_call(${this.functions.push(rowFunction) - 1}, ${text})`;
  }

  select(columns: Sql, hits: Hits, ...more: Sql[]): Sql {
    const where = this.where(hits, more);
    if (!this.hasTemporary(hits)) return sql`SELECT ${columns} FROM ${matching('search', hits.match)} AND ${where}`;
    const both = TABLE_SETS.map((tables) => sql`SELECT d.* FROM ${matching(tables, hits.match)}`);
    return sql`SELECT ${columns} FROM (${joinSql(both, ' UNION ALL ')}) d WHERE ${where}`;
  }

  /** The rows of `select` that come from the temporary tables. */
  temporaryRows<Row extends unknown[]>(columns: () => Sql, hits: Hits): Row[] {
    if (!this.hasTemporary(hits)) return [];
    return this.rows(sql`SELECT ${columns()} FROM ${matching('regrouped', hits.match)} AND ${this.where(hits)}`);
  }

  rows<Row extends unknown[]>({ text, parameters }: Sql): Row[] {
    checkInterrupt();
    return statementFor(this.db, text).all(...parameters) as Row[];
  }

  /** The first column of each row. */
  column<Value>(query: Sql): Value[] {
    return this.rows<[Value]>(query).map(([value]) => value);
  }

  count(hits: Hits, max = -1): number {
    return this.column<number>(sql`SELECT count(*) FROM (${this.select(sql`1`, hits)} LIMIT ${max})`)[0] ?? 0;
  }

  exceeds(hits: Hits, count: number): boolean {
    return this.count(hits, count + 1) > count;
  }

  urns(hits: Hits, max = -1): string[] {
    return this.column(sql`${this.select(sql`d.urn`, hits)} ORDER BY +d.urn LIMIT ${max}`);
  }

  documents(hits: Hits, { only, max = -1 }: Parameters<Session['documents']>[1] = {}): Fields[] {
    const fields = only ? someFields(new Set([URN, ...only])) : FIELDS;
    return this.column<string>(sql`${this.select(fields, hits)} ORDER BY +d.urn LIMIT ${max}`).map(decodeFields);
  }

  countValues(hits: Hits, fields: readonly string[]): Tally {
    return countValues(this, hits, fields);
  }

  page(hits: Hits, request: PageRequest): Page {
    return readPage(this, hits, request);
  }

  countedPage(hits: Hits, request: PageRequest, fields: readonly string[]): Page & Tally {
    return { ...this.countValues(hits, fields), ...this.page(hits, request) };
  }

  /** Finds the documents once, so that counting and paging do not each pay for it, unless they are many and cheap to find. */
  prepared(hits: Hits, isCostly: boolean): Hits {
    const found = sql`${this.select(sql`d.id`, hits)} LIMIT ${isCostly ? -1 : MAX_MATERIALIZED + 1}`;
    const [[count, ids] = [0, '[]']] = this.rows<[number, string]>(
      sql`SELECT count(*), json_group_array(id) FROM (${found})`,
    );
    this.isBroad ||= count > MAX_MATERIALIZED;
    if (!isCostly && count > MAX_MATERIALIZED) return hits;
    return { ...hits, match: EVERYTHING, conditions: [{ kind: 'found', ids }] };
  }

  placesWithEntities(): string[] {
    return this.column(sql`SELECT value FROM search_facet_values WHERE field = ${PLACE} AND instr(value, ',"urn:')`);
  }

  spellingsHolding(part: string): string[] {
    return this.column(sql`SELECT word FROM search_spellings WHERE length > ${part.length} AND instr(word, ${part})`);
  }

  spellingsNear(typo: string, maxEdits: number): string[] {
    return this.column(sql`SELECT word FROM search_spellings
      WHERE length BETWEEN ${typo.length - maxEdits} AND ${typo.length + maxEdits}
        AND (substr(word, 1, 1) = substr(${typo}, 1, 1) OR substr(word, -2) = substr(${typo}, -2))`);
  }

  /** All of it: one text is read and searched sooner than the table is for each part. */
  vocabulary(): string {
    return ` ${this.column<string | null>(sql`SELECT group_concat(word, ' ') FROM search_spellings`)[0] ?? ''} `;
  }

  targetsOf(urns: readonly string[], relationship: string): Map<string, string[]> {
    return targetsOf(this, urns, relationship);
  }

  linksAmong(urns: readonly string[]): [string, string][] {
    return linksAmong(this, urns);
  }

  latestValues(entities: Hits, leaf: PointLeaf): Map<string, string> {
    return latestValues(this, this.select(sql`d.urn AS urn`, entities), leaf);
  }

  problemsOf(check: string, assets: Hits): string[] | undefined {
    const problems = this.select(storedResult(this, check, sql`r.problems`), assets);
    const [first] = this.column<string | null>(sql`${problems} ORDER BY +d.urn LIMIT 1`);
    return first ? (JSON.parse(first) as string[]) : undefined;
  }

  /** A pair is one asset if the caller may read both names, and otherwise the readable one is alone. */
  assetsOf(merging: Merging): Assets {
    const withRemoved = merging === 'withRemoved';
    const known = this.scope || withRemoved ? this.assets.get(merging) : STORED_ASSETS;
    if (known) return known;
    const mayRead = this.scope?.admits ?? (() => true);
    const { shown, temporary } = regroup(
      this.db,
      JSON.stringify([merging, this.scope?.id]),
      ({ urn, removed }) => (withRemoved || !removed) && mayRead(urn),
    );
    const condition = sql`CASE WHEN d.cluster IS NULL THEN TRUE
      WHEN d.twin IS NOT NULL THEN ${this.test(sql`d.twin`, mayRead)} = ${IS_ASSET}
      ELSE ${this.test(sql`d.cluster || ' ' || d.group_key`, (group) => shown.has(group))} END`;
    const assets = { shown: condition, temporary, groups: shown };
    this.assets.set(merging, assets);
    return assets;
  }

  private hasTemporary({ merged }: Hits): boolean {
    return merged !== undefined && this.assetsOf(merged).temporary;
  }

  private where({ conditions, merged }: Hits, more: readonly Sql[] = []): Sql {
    const shown = merged ? this.assetsOf(merged).shown : sql`NOT ${IS_ASSET}`;
    const stated = conditions.map((condition) => conditionSql(this, condition));
    return joinSql([INTERRUPTIBLE, shown, ...this.inScope, ...stated, ...more], ' AND ');
  }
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
