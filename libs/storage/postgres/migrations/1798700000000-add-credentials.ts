import type { MigrationInterface, QueryRunner } from 'typeorm';

/** Part of format 2. */
export class AddCredentials1798700000000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE TABLE credentials (
        hash text COLLATE "C" PRIMARY KEY,
        id text NOT NULL,
        kind text NOT NULL,
        name text NOT NULL,
        account text COLLATE "C" NOT NULL,
        actor text NOT NULL,
        person text NOT NULL,
        created_at bigint NOT NULL,
        expires_at bigint NOT NULL,
        used_at bigint
      );
      CREATE INDEX credentials_by_account ON credentials (account);
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP TABLE credentials');
  }
}
