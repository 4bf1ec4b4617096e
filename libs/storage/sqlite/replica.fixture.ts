import type { Database } from 'better-sqlite3';
import { stringifyJson, type JsonObject } from '#base/json';
import { entityTypeOf, parseUrn } from '#base/urn';
import { compileModel, loadModel, type PluginKind } from '#model/registry';
import type { ReadScope } from '#core/access';
import type { BoundModel } from '#core/catalog';
import { keyText, NO_RUN, pointIdOf, withRollbackMark, type AspectKey, type Change, type Page } from '#core/events';
import { PluginSet, type BoundPlugin } from '#core/plugin-sdk';
import { indexReader, type IndexReader } from './read/index-reader.js';
import { keyReader, type KeyReader } from './read/key-reader.js';
import { createDatabase } from './schema.js';
import { ReplicaWriter } from './write/replica-writer.js';

export const model = compileModel(loadModel([]).definition);

/** The system metadata of a rollback's change, given the sequence that it restores. */
export const restoring = (sequence: number): string => withRollbackMark({ restores: sequence }, {});

export const table = (name: string): string => `urn:li:dataset:(urn:li:dataPlatform:postgres,${name},PROD)`;
export const column = (tableName: string, name: string): string => `urn:li:schemaField:(${table(tableName)},${name})`;
export const job = (name: string): string => `urn:li:dataJob:(urn:li:dataFlow:(airflow,flow,PROD),${name})`;

/** A read scope of these tables and of every tag. */
export const readingTables = (...names: string[]): ReadScope => [
  ...names.map((name) => ({ entityType: 'dataset', urnGlob: table(name) })),
  { entityType: 'tag', urnGlob: '*' },
];

export const described = (description: string): JsonObject => ({ description });

export function upstreams(...names: string[]): JsonObject {
  return { upstreams: names.map((name) => ({ dataset: table(name), type: 'TRANSFORMED' })) };
}

export function columnLineage(...pairs: [upstream: string, downstream: string][]): JsonObject[] {
  return pairs.map(([upstream, downstream]) => ({
    upstreamType: 'FIELD_SET',
    downstreamType: 'FIELD',
    upstreams: [upstream],
    downstreams: [downstream],
  }));
}

export function plugin<Kind extends PluginKind>(
  kind: Kind,
  name: string,
  aspectName: string,
  code: BoundPlugin<Kind>['code'],
): BoundPlugin {
  const targets = [{ entityName: '*', aspectName }];
  return { entry: { kind, name, registryId: 'test', operations: ['*'], targets, options: {} }, code };
}

/** A point for each description, and a tag named after the latest. */
export const derivesFromDescription = plugin('mclSideEffect', 'fromDescription', 'datasetProperties', {
  derive: ({ urn, time, value }) =>
    value && [
      {
        urn,
        aspectName: 'datasetProfile',
        value: { timestampMillis: time, rowCount: String(value.description).length },
      },
      { urn, aspectName: 'globalTags', value: { tags: [{ tag: `urn:li:tag:${value.description}` }] } },
    ],
});

export function bound(...plugins: BoundPlugin[]): BoundModel {
  return { sequence: 0, model, plugins: new PluginSet(plugins) };
}

/** A log in memory that writes, deletes, purges and trims as the coordinator's does. A change's time is 1000 times its sequence. */
export class TestLog {
  changes: Change[] = [];
  trimmedThrough = 0;
  private readonly latest = new Map<string, Change>();

  get head(): number {
    return this.changes.at(-1)?.sequence ?? 0;
  }

  write(urn: string, aspectName: string, value: JsonObject): this {
    const entity = model.entities.get(entityTypeOf(urn));
    const parsed = parseUrn(urn);
    const key = parsed.ok ? entity?.keyOf(parsed.value) : undefined;
    if (!entity || !key?.ok) throw new Error(`bad URN in a test: ${urn}`);
    const keyAspect = { urn, aspectName: entity.keyAspect.name, pointId: '' };
    if (!this.latest.get(keyText(keyAspect))?.value) this.append(keyAspect, key.value, { endsRequest: false });
    return this.append(
      { urn, aspectName, pointId: model.aspects.get(aspectName)?.timeseries ? pointIdOf(value) : '' },
      value,
    );
  }

  /** One aspect, or the whole entity with its key last. */
  delete(urn: string, aspectName?: string, systemMetadata = '{}'): this {
    const held = [...this.latest.values()].filter(
      (it) => it.urn === urn && it.value && (aspectName ?? it.aspectName) === it.aspectName,
    );
    const isKey = (change: Change): number => Number(change.aspectName.endsWith('Key'));
    for (const key of held.sort((a, b) => isKey(a) - isKey(b))) this.append(key, null, { systemMetadata });
    return this;
  }

  purge(urn: string, aspectName?: string): this {
    this.delete(urn, aspectName);
    const isPurged = (it: Change): boolean => it.urn === urn && (aspectName ?? it.aspectName) === it.aspectName;
    this.changes = this.changes.map((change) => (isPurged(change) ? { ...change, value: null } : change));
    return this.append({ urn, aspectName: aspectName ?? '', pointId: '' }, null, {
      kind: 'purge',
      previousSequence: null,
    });
  }

  trim(through: number): this {
    const lastOfKey = new Map(this.changes.filter((it) => it.sequence <= through).map((it) => [keyText(it), it]));
    const points = [...this.latest.values()].filter(({ kind, value }) => kind === 'point' && value);
    const old = points.filter(
      (point) =>
        point.sequence <= through &&
        points.some((it) => it.urn === point.urn && it.aspectName === point.aspectName && it.pointId > point.pointId),
    );
    for (const point of old) [lastOfKey, this.latest].forEach((map) => map.delete(keyText(point)));
    this.changes = this.changes.filter(
      (it) => it.sequence >= through || it.kind === 'purge' || lastOfKey.get(keyText(it)) === it,
    );
    this.trimmedThrough = through;
    return this.append({ urn: '', aspectName: '', pointId: '' }, { through }, { kind: 'trim', previousSequence: null });
  }

  page(after: number, through = this.head): Page {
    const changes = this.changes.filter(({ sequence }) => sequence > after && sequence <= through);
    return { after, through, head: this.head, trimmedThrough: this.trimmedThrough, changes };
  }

  private append({ urn, aspectName, pointId }: AspectKey, value: JsonObject | null, rest: Partial<Change> = {}): this {
    const sequence = this.head + 1;
    const previous = this.latest.get(keyText({ urn, aspectName, pointId }));
    const change: Change = {
      urn,
      aspectName,
      pointId,
      sequence,
      id: `id${sequence}`,
      previousId: this.changes.at(-1)?.id ?? '',
      kind: pointId ? (value ? 'point' : 'deletePoints') : 'aspect',
      endsRequest: true,
      time: sequence * 1000,
      actor: 'urn:li:corpuser:test',
      runId: NO_RUN,
      changeType: value ? 'UPSERT' : 'DELETE',
      version: (previous?.version ?? 0) + (value ? 1 : 0),
      previousSequence: previous?.sequence ?? null,
      value: value && stringifyJson(value),
      systemMetadata: '{}',
      ...rest,
    };
    this.changes.push(change);
    if (!['purge', 'trim'].includes(change.kind)) this.latest.set(keyText(change), change);
    return this;
  }
}

/** A replica on this thread. */
export class TestReplica {
  readonly db: Database;
  readonly writer: ReplicaWriter;
  readonly index: IndexReader;
  readonly keys: KeyReader;

  constructor(boundModel = bound(), path = ':memory:', outbox = false) {
    this.db = createDatabase(path, outbox);
    this.writer = new ReplicaWriter(this.db, boundModel);
    this.keys = keyReader(this.db);
    this.index = indexReader(this.db, () => boundModel.model);
  }

  follow(log: TestLog): this {
    this.writer.apply(log.page(this.writer.state().cursor.sequence));
    return this;
  }

  /** The names of the tables that a search finds. */
  find(text: string): string[] {
    return this.index
      .search({ text, limit: 100, entityTypes: ['dataset'] }, null)
      .results.map(({ urn }) => urn.split(',')[1] ?? '');
  }
}
