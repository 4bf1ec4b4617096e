import type { Database, Statement } from 'better-sqlite3';
import { entityTypeOf } from '#base/urn';
import { parentOf } from '#core/indexing';

const MAX_CACHED = 50_000;

/** Numbers URNs, which are long and which every edge has three of. */
export class Nodes {
  private readonly ids = new Map<string, number>();
  private readonly select: Statement<[string], number>;
  private readonly insert: Statement<[string, string, number | null]>;

  constructor(db: Database) {
    this.select = db.prepare<[string], number>('SELECT id FROM nodes WHERE urn = ?').pluck();
    this.insert = db.prepare('INSERT INTO nodes (urn, type, parent) VALUES (?, ?, ?)');
  }

  idOf(urn: string): number {
    let id = this.ids.get(urn);
    if (id === undefined) {
      id = this.select.get(urn) ?? this.add(urn);
      if (this.ids.size >= MAX_CACHED) this.ids.clear();
      this.ids.set(urn, id);
    }
    return id;
  }

  /** Must follow whatever takes rows away: a rollback, or the removal of unused nodes. */
  clearCache(): void {
    this.ids.clear();
  }

  private add(urn: string): number {
    const parent = parentOf(urn);
    return Number(this.insert.run(urn, entityTypeOf(urn), parent ? this.idOf(parent) : null).lastInsertRowid);
  }
}
