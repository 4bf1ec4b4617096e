import type { MigrationInterface, QueryRunner } from 'typeorm';

/** A stored proposal may be cut short or hold a NUL, so Postgres cannot read it whole as JSON. */
const METADATA = `split_part(split_part(proposal, '"systemMetadata":{', 2), '"properties":{', 1)`;
const metadataField = (name: string): string =>
  String.raw`substring(${METADATA} FROM '"${name}":("(?:[^"\\]|\\[^u])+")')::json #>> '{}'`;

/** Rewrites no table but that of rejections. A change that was logged before it states all of its value. */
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

      ALTER TABLE rejections ADD run_id text COLLATE "C", ADD pipeline text COLLATE "C";
      UPDATE rejections SET
        run_id = left(nullif(${metadataField('runId')}, 'no-run-id-provided'), 1024),
        pipeline = left(${metadataField('pipelineName')}, 1024)
      WHERE strpos(proposal, '"systemMetadata":{') > 0;

      UPDATE log_head SET format = 2;
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query(`
      DROP TABLE repeats;
      ALTER TABLE changes DROP sources;
      ALTER TABLE rejections DROP run_id, DROP pipeline;
      UPDATE log_head SET format = 1;
    `);
  }
}
