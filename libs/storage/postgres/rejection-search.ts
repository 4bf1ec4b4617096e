import type { ReadScope } from '#core/access';
import type { ListedRejection, RejectionCounts, RejectionFilter } from '#core/api';
import type { Origin } from '#core/catalog';
import { NO_RUN } from '#core/events';
import { scopePattern } from './read-scope.js';
import { long, whereAll, type Sql } from './sql.js';

const MAX_VALUES = 100;
/** Room for a run id at its limit, escaped, and for the fields beside it. */
const METADATA_LENGTH = 8192;

/** A stored proposal may be cut short or hold a NUL, so Postgres cannot read it as JSON. */
const METADATA = `split_part(split_part(
  left(split_part(proposal, '"systemMetadata":{', 2), ${METADATA_LENGTH}), '"properties":{', 1), ',"value":', 1)`;
const jsonString = (name: string): string => String.raw`substring(metadata FROM '"${name}":("(?:[^"\\]|\\.)+")')`;

/** `run` and `pipeline` are JSON strings, with their quotes. */
const DESCRIBED = String.raw`(
  SELECT r.*, nullif(${jsonString('runId')}, '"${NO_RUN}"') AS run, ${jsonString('pipelineName')} AS pipeline,
    lower(coalesce(substring(urn FROM '\(urn:li:dataPlatform:([^,]+),'), substring(urn FROM 'urn:li:(?:chart|dashboard|dataFlow):\(([^,]+),'))) AS platform
  FROM (SELECT *, ${METADATA} AS metadata FROM rejections) r
) described`;

const tallyOf = (column: string): string => `(
  SELECT coalesce(json_agg(t ORDER BY count DESC, value), '[]') FROM (
    SELECT ${column} AS value, count(*) FROM found WHERE ${column} <> '' GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT ${MAX_VALUES}) t)`;

type Row = Pick<ListedRejection, 'id' | 'time' | 'actor' | 'urn' | 'aspectName' | 'code' | 'reason'> &
  Readonly<Record<'origin' | 'run' | 'pipeline' | 'platform', string | null>>;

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
      long(`SELECT id::float8, time::float8, actor, urn, aspect_name AS "aspectName", code, reason, origin, run, pipeline, platform
       FROM ${DESCRIBED} WHERE ${where} ORDER BY described.id DESC LIMIT $${parameters.length + 1}`),
      [...parameters, limit],
    );
    return rows.map(({ origin, run, pipeline, platform, ...facts }) => ({
      ...facts,
      ...(origin === null ? { source: 'async' } : { source: 'kafka', ...(JSON.parse(origin) as Origin) }),
      runId: run === null ? undefined : unquoted(run),
      pipeline: pipeline === null ? undefined : unquoted(pipeline),
      platform: platform ?? undefined,
    }));
  }

  async counts(scope: ReadScope, filter: RejectionFilter): Promise<RejectionCounts> {
    const { where, parameters } = conditionsOf(scope, filter);
    const [counts] = await this.sql.query<RejectionCounts>(
      long(`WITH found AS MATERIALIZED (SELECT run, pipeline, platform, aspect_name FROM ${DESCRIBED} WHERE ${where})
       SELECT count(*)::int AS total, ${tallyOf('run')} AS "runId", ${tallyOf('pipeline')} AS pipeline,
         ${tallyOf('platform')} AS platform, ${tallyOf('aspect_name')} AS aspect FROM found`),
      parameters,
    );
    if (!counts) throw new Error('an aggregate gave no row');
    const [runId = [], pipeline = []] = [counts.runId, counts.pipeline].map((tally) =>
      tally.map(({ value, count }) => ({ value: unquoted(value), count })),
    );
    return { ...counts, runId, pipeline };
  }
}

function conditionsOf(scope: ReadScope, filter: RejectionFilter, before?: number): ReturnType<typeof whereAll> {
  const { runId, pipeline, platform, aspect, find } = filter;
  const [quotedRun, quotedPipeline] = [runId, pipeline].map((text) => text && JSON.stringify(text));
  return whereAll([
    ['id < ?', before],
    ['urn ~ ?', scopePattern(scope)],
    ['aspect_name = ?', aspect],
    [`strpos(lower(urn COLLATE "default" || ' ' || reason), lower(?)) > 0`, find],
    ['platform = lower(?)', platform?.replace(/^urn:li:dataPlatform:/, '')],
    ['CASE WHEN strpos(proposal, ?) > 0 THEN run = ? END', quotedRun],
    ['CASE WHEN strpos(proposal, ?) > 0 THEN pipeline = ? END', quotedPipeline],
  ]);
}

function unquoted(jsonText: string): string {
  return JSON.parse(jsonText) as string;
}
