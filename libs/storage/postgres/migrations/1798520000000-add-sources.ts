import type { MigrationInterface, QueryRunner } from 'typeorm';

/** Rewrites no table. A change that was logged before it states all of its value. */
export class AddSources1798520000000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      ALTER TABLE changes ADD sources text;
      ALTER TABLE changes ALTER sources SET STATISTICS 0;

      CREATE TABLE repeats (
        block bigint,
        item text COLLATE "C",
        run_id text COLLATE "C",
        bits bigint NOT NULL,
        noted_at bigint NOT NULL,
        PRIMARY KEY (block, item, run_id)
      );

      UPDATE log_head SET format = 2;
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP TABLE repeats; ALTER TABLE changes DROP sources; UPDATE log_head SET format = 1');
  }
}
