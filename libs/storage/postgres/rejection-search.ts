import { hidesReferences, type ReadScope } from '#core/access';
import type { ListedRejection, RejectionCounts, RejectionFilter } from '#core/api';
import type { Origin } from '#core/catalog';
import { inScope } from './read-scope.js';
import { long, whereAll, type Sql } from './sql.js';

const MAX_VALUES = 100;

/** The platform's name where the URN holds one: in a dataset's, a chart's or a flow's key, or in such a key inside it. */
const PLATFORM = String.raw`lower(coalesce(
  substring(urn FROM '\(urn:li:dataPlatform:([^,]+),'), substring(urn FROM 'urn:li:(?:chart|dashboard|dataFlow):\(([^,]+),')))`;

const tallyOf = (column: string): string => `(
  SELECT coalesce(json_agg(t ORDER BY count DESC, value), '[]') FROM (
    SELECT ${column} AS value, count(*) FROM found WHERE ${column} <> '' GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT ${MAX_VALUES}) t)`;

type Row = Pick<ListedRejection, 'id' | 'time' | 'actor' | 'urn' | 'aspectName' | 'code' | 'reason'> &
  Readonly<Record<'origin' | 'runId' | 'pipeline' | 'platform', string | null>>;

/** Rejections as users list them: without proposals or bytes, which may hold secrets. */
export class RejectionSearch {
  constructor(private readonly sql: Sql) {}

  /** Newest first. `before` is an id. */
  async latest(
    scope: ReadScope,
    { limit, before, ...filter }: RejectionFilter & { limit: number; before?: number },
  ): Promise<ListedRejection[]> {
    const { where, parameters } = conditionsOf(scope, filter, before);
    const rows = await this.sql.query<Row>(
      long(`SELECT id::float8, time::float8, actor, urn, aspect_name AS "aspectName", code, reason, origin,
         run_id AS "runId", pipeline, ${PLATFORM} AS platform
       FROM rejections r WHERE ${where} ORDER BY r.id DESC LIMIT $${parameters.length + 1}`),
      [...parameters, limit],
    );
    return rows.map(({ origin, runId, pipeline, platform, ...facts }) => ({
      ...facts,
      ...(origin === null ? { source: 'async' } : { source: 'kafka', ...(JSON.parse(origin) as Origin) }),
      runId: runId ?? undefined,
      pipeline: pipeline ?? undefined,
      platform: platform ?? undefined,
    }));
  }

  async counts(scope: ReadScope, filter: RejectionFilter): Promise<RejectionCounts> {
    const { where, parameters } = conditionsOf(scope, filter);
    const [counts] = await this.sql.query<RejectionCounts>(
      long(`WITH found AS MATERIALIZED (SELECT run_id, pipeline, ${PLATFORM} AS platform, aspect_name FROM rejections r WHERE ${where})
       SELECT count(*)::int AS total, ${tallyOf('run_id')} AS "runId", ${tallyOf('pipeline')} AS pipeline,
         ${tallyOf('platform')} AS platform, ${tallyOf('aspect_name')} AS aspect FROM found`),
      parameters,
    );
    if (!counts) throw new Error('an aggregate gave no row');
    return counts;
  }
}

function conditionsOf(scope: ReadScope, filter: RejectionFilter, before?: number): ReturnType<typeof whereAll> {
  const { runId, pipeline, platform, aspect, find } = filter;
  const searched = hidesReferences(scope) ? 'urn COLLATE "default"' : `urn COLLATE "default" || ' ' || reason`;
  return whereAll([
    ['id < ?', before],
    [`? AND ${inScope(scope, 'r.urn')}`, scope && true],
    ['aspect_name = ?', aspect],
    [`strpos(lower(${searched}), lower(?)) > 0`, find],
    [`lower(?) = ${PLATFORM}`, platform?.replace(/^urn:li:dataPlatform:/, '')],
    ['run_id = ?', runId],
    ['pipeline = ?', pipeline],
  ]);
}
