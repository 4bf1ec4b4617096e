import type { MigrationInterface, QueryRunner } from 'typeorm';

export class CreateLog1798170000000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE TABLE log_head (
        singleton boolean PRIMARY KEY,
        format integer NOT NULL,
        sequence bigint NOT NULL,
        id text NOT NULL,
        time bigint NOT NULL,
        trimmed_through bigint NOT NULL,
        model_sequence bigint NOT NULL,
        last_rejection bigint NOT NULL
      );
      INSERT INTO log_head VALUES (true, 1, 0, '', 0, 0, 0, 0);

      CREATE TABLE changes (
        sequence bigint PRIMARY KEY,
        time bigint NOT NULL,
        version bigint NOT NULL,
        previous_sequence bigint,
        ends_request boolean NOT NULL,
        id text NOT NULL,
        previous_id text NOT NULL,
        kind text NOT NULL,
        change_type text NOT NULL,
        actor text NOT NULL,
        run_id text COLLATE "C" NOT NULL,
        urn text COLLATE "C" NOT NULL,
        aspect_name text COLLATE "C" NOT NULL,
        point_id text COLLATE "C" NOT NULL,
        system_metadata text NOT NULL,
        value text
      );
      CREATE INDEX changes_by_key ON changes (urn, aspect_name, point_id, sequence);
      CREATE INDEX changes_by_run ON changes (run_id);
      CREATE INDEX changes_by_time ON changes (time, sequence);

      CREATE TABLE aspects (
        urn text COLLATE "C",
        aspect_name text COLLATE "C",
        point_id text COLLATE "C",
        sequence bigint NOT NULL,
        PRIMARY KEY (urn, aspect_name, point_id)
      );

      CREATE TABLE runs (
        run_id text COLLATE "C" PRIMARY KEY,
        actor text NOT NULL,
        changes bigint NOT NULL,
        first_sequence bigint NOT NULL,
        last_sequence bigint NOT NULL,
        started_at bigint NOT NULL,
        ended_at bigint NOT NULL
      );

      CREATE TABLE rejections (
        id bigint PRIMARY KEY,
        time bigint NOT NULL,
        actor text NOT NULL,
        urn text COLLATE "C" NOT NULL,
        aspect_name text NOT NULL,
        code text NOT NULL,
        reason text NOT NULL,
        origin text,
        proposal text,
        raw bytea
      );

      CREATE TABLE stream_positions (stream text COLLATE "C" PRIMARY KEY, "offset" text NOT NULL, mark text NOT NULL);

      CREATE TABLE relays (
        name text COLLATE "C" PRIMARY KEY,
        position bigint NOT NULL,
        owner text NOT NULL,
        leased_until timestamptz NOT NULL
      );

      CREATE TABLE avro_schemas (
        subject text COLLATE "C",
        id integer,
        version integer NOT NULL,
        schema text NOT NULL,
        PRIMARY KEY (subject, id)
      );
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query(
      'DROP TABLE avro_schemas, relays, stream_positions, rejections, runs, aspects, changes, log_head',
    );
  }
}
