import { Column, Entity, Index, PrimaryColumn, type ColumnOptions } from 'typeorm';
import type { RejectionCode } from '#core/events';

/** Sequences, versions and epoch milliseconds. pg hands them over as strings, and all fit a double. */
const count = {
  type: 'bigint',
  transformer: { to: (value: unknown) => value, from: (text: string | null) => (text === null ? null : Number(text)) },
} as const satisfies ColumnOptions;

/** Compared byte by byte, so that order and speed do not depend on the database's locale. */
const name = { type: 'text', collation: 'C' } as const satisfies ColumnOptions;
const optionalText = { type: 'text', nullable: true } as const satisfies ColumnOptions;

/** Holds for every breaking change and failed assertion. A query must spell it as the index `changes_suspect` does. */
export const MAY_ALARM = `(
  aspect_name IN ('schemaMetadata', 'druidTableSpec', 'datasetKey', 'druidTableKey') AND previous_sequence IS NOT NULL
  OR aspect_name = 'status' AND strpos(value, 'true') > 0
  OR aspect_name = 'assertionRunEvent' AND strpos(value, 'FAILURE') > 0)`;

/** One row. Locking it is what puts commits in order, and it numbers them without gaps. */
@Entity('log_head')
export class LogHeadRow {
  @PrimaryColumn('boolean') singleton!: true;
  @Column('integer') format!: number;
  @Column(count) sequence!: number;
  @Column('text') id!: string;
  @Column(count) time!: number;
  @Column({ ...count, name: 'trimmed_through' }) trimmedThrough!: number;
  @Column({ ...count, name: 'model_sequence' }) modelSequence!: number;
  @Column({ ...count, name: 'last_rejection' }) lastRejection!: number;
}

/** The log. Values are text, because jsonb refuses NUL and rewrites numbers. */
@Entity('changes')
@Index('changes_by_key', ['urn', 'aspectName', 'pointId', 'sequence'])
@Index('changes_by_run', ['runId'])
@Index('changes_by_time', ['time', 'sequence'])
@Index('changes_suspect', ['sequence'], { where: MAY_ALARM })
export class ChangeRow {
  @PrimaryColumn(count) sequence!: number;
  @Column(count) time!: number;
  @Column(count) version!: number;
  @Column({ ...count, name: 'previous_sequence', nullable: true }) previousSequence!: number | null;
  @Column({ type: 'boolean', name: 'ends_request' }) endsRequest!: boolean;
  @Column('text') id!: string;
  @Column({ type: 'text', name: 'previous_id' }) previousId!: string;
  @Column('text') kind!: string;
  @Column({ type: 'text', name: 'change_type' }) changeType!: string;
  @Column('text') actor!: string;
  @Column({ ...name, name: 'run_id' }) runId!: string;
  @Column(name) urn!: string;
  @Column({ ...name, name: 'aspect_name' }) aspectName!: string;
  @Column({ ...name, name: 'point_id' }) pointId!: string;
  @Column({ type: 'text', name: 'system_metadata' }) systemMetadata!: string;
  @Column(optionalText) value!: string | null;
  @Column(optionalText) sources!: string | null;
}

/** Which changes of a block of sequences a later run sent again, a bit for each. */
@Entity('repeats')
export class RepeatRow {
  @PrimaryColumn(count) block!: number;
  @PrimaryColumn(name) item!: string;
  @PrimaryColumn({ ...name, name: 'run_id' }) runId!: string;
  @Column(count) bits!: number;
  @Column({ ...count, name: 'noted_at' }) notedAt!: number;
}

/** Each key's last change. If that has no value, the row is a tombstone. */
@Entity('aspects')
export class AspectRow {
  @PrimaryColumn(name) urn!: string;
  @PrimaryColumn({ ...name, name: 'aspect_name' }) aspectName!: string;
  @PrimaryColumn({ ...name, name: 'point_id' }) pointId!: string;
  @Column(count) sequence!: number;
}

@Entity('runs')
export class RunRow {
  @PrimaryColumn({ ...name, name: 'run_id' }) runId!: string;
  @Column('text') actor!: string;
  @Column(count) changes!: number;
  @Column({ ...count, name: 'first_sequence' }) firstSequence!: number;
  @Column({ ...count, name: 'last_sequence' }) lastSequence!: number;
  @Column({ ...count, name: 'started_at' }) startedAt!: number;
  @Column({ ...count, name: 'ended_at' }) endedAt!: number;
}

@Entity('rejections')
export class RejectionRow {
  @PrimaryColumn(count) id!: number;
  @Column(count) time!: number;
  @Column('text') actor!: string;
  @Column(name) urn!: string;
  @Column({ type: 'text', name: 'aspect_name' }) aspectName!: string;
  @Column('text') code!: RejectionCode;
  @Column('text') reason!: string;
  @Column(optionalText) origin!: string | null;
  @Column(optionalText) proposal!: string | null;
  @Column({ type: 'bytea', nullable: true }) raw!: Buffer | null;
  @Column({ ...name, name: 'run_id', nullable: true }) runId!: string | null;
  @Column({ ...name, nullable: true }) pipeline!: string | null;
}

@Entity('stream_positions')
export class StreamPositionRow {
  @PrimaryColumn(name) stream!: string;
  @Column('text') offset!: string;
  @Column('text') mark!: string;
}

@Entity('relays')
export class RelayRow {
  @PrimaryColumn(name) name!: string;
  @Column(count) position!: number;
  @Column('text') owner!: string;
  @Column({ type: 'timestamptz', name: 'leased_until' }) leasedUntil!: Date;
}

@Entity('avro_schemas')
export class AvroSchemaRow {
  @PrimaryColumn(name) subject!: string;
  @PrimaryColumn('integer') id!: number;
  @Column('integer') version!: number;
  @Column('text') schema!: string;
}

@Entity('subscriptions')
@Index('subscriptions_by_name', ['name'], { unique: true })
export class SubscriptionRow {
  @PrimaryColumn(name) id!: string;
  @Column(name) name!: string;
  @Column('text') url!: string;
  @Column(optionalText) secret!: string | null;
  @Column('text') format!: string;
  @Column('text') filter!: string;
  @Column('text') creator!: string;
  @Column(optionalText) identity!: string | null;
  @Column({ ...count, name: 'created_at' }) createdAt!: number;
  @Column(count) revision!: number;
  @Column(count) position!: number;
  @Column(optionalText) gathering!: string | null;
  @Column({ ...count, name: 'gathered_after', nullable: true }) gatheredAfter!: number | null;
  @Column(optionalText) problem!: string | null;
  @Column({ ...count, name: 'lost_through', nullable: true }) lostThrough!: number | null;
}

@Entity('deliveries')
@Index('deliveries_in_order', ['subscription', 'state', 'revision', 'firstSequence'])
export class DeliveryRow {
  @PrimaryColumn(name) id!: string;
  @Column(name) subscription!: string;
  @Column(count) revision!: number;
  @Column({ ...count, name: 'first_sequence' }) firstSequence!: number;
  @Column({ ...count, name: 'last_sequence' }) lastSequence!: number;
  @Column(count) changes!: number;
  @Column(optionalText) content!: string | null;
  @Column('text') state!: string;
  @Column(count) attempts!: number;
  @Column(count) time!: number;
  @Column({ ...count, name: 'next_attempt_at' }) nextAttemptAt!: number;
  @Column(optionalText) error!: string | null;
}

@Entity('watched')
@Index('watched_by_subscription', ['subscription', 'leftAt'])
export class WatchedRow {
  @PrimaryColumn(name) urn!: string;
  @PrimaryColumn(name) subscription!: string;
  @Column({ ...count, name: 'left_at', nullable: true }) leftAt!: number | null;
}

@Entity('credentials')
@Index('credentials_by_account', ['account'])
export class CredentialRow {
  @PrimaryColumn(name) hash!: string;
  @Column('text') id!: string;
  @Column('text') kind!: 'session' | 'personal';
  @Column('text') name!: string;
  @Column(name) account!: string;
  @Column('text') actor!: string;
  @Column('text') person!: string;
  @Column({ ...count, name: 'created_at' }) createdAt!: number;
  @Column({ ...count, name: 'expires_at' }) expiresAt!: number;
  @Column({ ...count, name: 'used_at', nullable: true }) usedAt!: number | null;
}

export const TABLES = [
  LogHeadRow,
  ChangeRow,
  RepeatRow,
  AspectRow,
  RunRow,
  RejectionRow,
  StreamPositionRow,
  RelayRow,
  AvroSchemaRow,
  SubscriptionRow,
  DeliveryRow,
  WatchedRow,
  CredentialRow,
];
