import type { Sql } from './sql.js';

/** Named cursors, each moved by one owner at a time. Leases run on the database's clock, the only one that all share. */
export class Relays {
  constructor(private readonly sql: Sql) {}

  /** Takes or renews the lease and gives the position, which starts at 0. Gives nothing while another owner holds it. */
  async acquire(name: string, owner: string, leaseMs: number): Promise<number | undefined> {
    const [row] = await this.sql.query<{ position: number }>(
      `INSERT INTO relays AS r (name, position, owner, leased_until) VALUES ($1, 0, $2, now() + $3 * interval '1 ms')
       ON CONFLICT (name) DO UPDATE SET owner = $2, leased_until = excluded.leased_until WHERE r.owner = $2 OR r.leased_until < now()
       RETURNING r.position::float8`,
      [name, owner, leaseMs],
    );
    return row?.position;
  }

  /** Extends a lease, and never takes one. False if another owner has taken over, or this one has released it. */
  async renew(name: string, owner: string, leaseMs: number): Promise<boolean> {
    const renewed = await this.sql.query(
      `UPDATE relays SET leased_until = now() + $3 * interval '1 ms' WHERE name = $1 AND owner = $2 AND isfinite(leased_until) RETURNING 1`,
      [name, owner, leaseMs],
    );
    return renewed.length > 0;
  }

  /** Moves the cursor and renews the lease. False if another owner has taken over. */
  async advance(name: string, owner: string, position: number, leaseMs: number): Promise<boolean> {
    const moved = await this.sql.query(
      `UPDATE relays SET position = $3, leased_until = now() + $4 * interval '1 ms' WHERE name = $1 AND owner = $2 RETURNING 1`,
      [name, owner, position, leaseMs],
    );
    return moved.length > 0;
  }

  async position(name: string): Promise<number> {
    const [row] = await this.sql.query<{ position: number }>('SELECT position::float8 FROM relays WHERE name = $1', [
      name,
    ]);
    return row?.position ?? 0;
  }

  /** Makes a cursor that nobody holds yet. */
  async startAt(name: string, position: number): Promise<void> {
    await this.sql.query(`INSERT INTO relays (name, position, owner, leased_until) VALUES ($1, $2, '', '-infinity')`, [
      name,
      position,
    ]);
  }

  /** Lets another owner take over at once. */
  async release(name: string, owner: string): Promise<void> {
    await this.sql.query(`UPDATE relays SET leased_until = '-infinity' WHERE name = $1 AND owner = $2`, [name, owner]);
  }
}
