import type { IssuedCredential, PersonalToken } from '#core/api';
import type { Sql } from './sql.js';
import { CredentialRow } from './tables.js';

export interface StoredCredential extends IssuedCredential, PersonalToken {
  readonly hash: string;
  /** The issuer and its `sub`. A name may pass to somebody else, and this does not. */
  readonly account: string;
  readonly actor: string;
}

/** An expired token stays listed for this long, so that its maker can see why a script stopped. */
const KEEP_EXPIRED_MS = 30 * 86_400_000;

/** Sessions and personal tokens, by the hashes of their secrets. They are no part of the log, or of an export. */
export class CredentialStore {
  constructor(private readonly sql: Sql) {}

  async find(hash: string): Promise<StoredCredential | undefined> {
    const row = await this.sql.use((manager) => manager.findOneBy(CredentialRow, { hash }));
    return row ? credentialOf(row) : undefined;
  }

  /** The newest first. */
  async tokensOf(account: string): Promise<StoredCredential[]> {
    const where = { account, kind: 'personal' as const };
    const rows = await this.sql.use((manager) => manager.find(CredentialRow, { where, order: { createdAt: 'DESC' } }));
    return rows.map(credentialOf);
  }

  async add({ person, ...rest }: StoredCredential): Promise<void> {
    await this.sql.use((manager) => manager.insert(CredentialRow, { ...rest, person: JSON.stringify(person) }));
  }

  /** Gives all of an account's credentials what its issuer has just said of it. */
  async renew({ account, actor, person }: Pick<StoredCredential, 'account' | 'actor' | 'person'>): Promise<void> {
    const parameters = [account, actor, JSON.stringify(person)];
    await this.sql.query('UPDATE credentials SET actor = $2, person = $3 WHERE account = $1', parameters);
  }

  async noteUse(hash: string, time: number): Promise<void> {
    await this.sql.query('UPDATE credentials SET used_at = $2 WHERE hash = $1', [hash, time]);
  }

  async remove(hash: string, kind: IssuedCredential['kind']): Promise<boolean> {
    const rows = await this.sql.query('DELETE FROM credentials WHERE hash = $1 AND kind = $2 RETURNING 1', [
      hash,
      kind,
    ]);
    return rows.length > 0;
  }

  /** Gives the kind of each. */
  async removeAllOf(actor: string): Promise<IssuedCredential['kind'][]> {
    const remove = 'DELETE FROM credentials WHERE actor = $1 RETURNING kind';
    return (await this.sql.query<Pick<IssuedCredential, 'kind'>>(remove, [actor])).map(({ kind }) => kind);
  }

  async dropExpired(now: number): Promise<void> {
    await this.sql.query(`DELETE FROM credentials WHERE expires_at < $1 AND (kind = 'session' OR expires_at < $2)`, [
      now,
      now - KEEP_EXPIRED_MS,
    ]);
  }
}

function credentialOf({ person, usedAt, ...rest }: CredentialRow): StoredCredential {
  return { ...rest, usedAt: usedAt ?? undefined, person: JSON.parse(person) as IssuedCredential['person'] };
}
