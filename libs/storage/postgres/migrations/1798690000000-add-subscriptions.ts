import type { MigrationInterface, QueryRunner } from 'typeorm';

/** Part of format 2. It reads the log once, to index the changes that may be alarms. */
export class AddSubscriptions1798690000000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE TABLE subscriptions (
        id text COLLATE "C" PRIMARY KEY,
        name text COLLATE "C" NOT NULL,
        url text NOT NULL,
        secret text,
        format text NOT NULL,
        filter text NOT NULL,
        creator text NOT NULL,
        identity text,
        created_at bigint NOT NULL,
        revision bigint NOT NULL,
        position bigint NOT NULL,
        gathering text,
        gathered_after bigint,
        problem text,
        lost_through bigint
      );
      CREATE UNIQUE INDEX subscriptions_by_name ON subscriptions (name);
      ALTER TABLE subscriptions ALTER url SET STATISTICS 0, ALTER secret SET STATISTICS 0;

      CREATE TABLE deliveries (
        id text COLLATE "C" PRIMARY KEY,
        subscription text COLLATE "C" NOT NULL,
        revision bigint NOT NULL,
        first_sequence bigint NOT NULL,
        last_sequence bigint NOT NULL,
        changes bigint NOT NULL,
        content text,
        state text NOT NULL,
        attempts bigint NOT NULL,
        time bigint NOT NULL,
        next_attempt_at bigint NOT NULL,
        error text
      );
      CREATE INDEX deliveries_in_order ON deliveries (subscription, state, revision, first_sequence);

      CREATE TABLE watched (
        urn text COLLATE "C",
        subscription text COLLATE "C",
        left_at bigint,
        PRIMARY KEY (urn, subscription)
      );
      CREATE INDEX watched_by_subscription ON watched (subscription, left_at);

      CREATE INDEX changes_suspect ON changes (sequence) WHERE
        aspect_name IN ('schemaMetadata', 'druidTableSpec', 'datasetKey', 'druidTableKey') AND previous_sequence IS NOT NULL
        OR aspect_name = 'status' AND strpos(value, 'true') > 0
        OR aspect_name = 'assertionRunEvent' AND strpos(value, 'FAILURE') > 0;
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP TABLE subscriptions, deliveries, watched; DROP INDEX changes_suspect');
  }
}
